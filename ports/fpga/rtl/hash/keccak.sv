// The constants of Keccak-f[1600], from their definitions in FIPS 202. Lane (x, y) is x + 5y.
package keccak;
  // How far rho rotates a lane.
  function automatic int rotation(input int lane);
    int x, y, next_y;
    rotation = 0;
    x = 1;
    y = 0;
    for (int t = 0; t < 24; t++) begin
      if (x + 5 * y == lane) rotation = (t + 1) * (t + 2) / 2 % 64;
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
  endfunction

  // The lane that pi moves to (x mod 5, y).
  function automatic int source(input int x, input int y);
    source = (x + 3 * y) % 5 + 5 * (x % 5);
  endfunction

  // Bit 8r + j is what iota adds to bit 2^j - 1 of lane 0 in round r, for j < 7.
  function automatic logic [255:0] iota_bits(input int rounds);
    logic [7:0] lfsr;
    iota_bits = 0;
    lfsr = 1;
    for (int i = 0; i < 7 * rounds; i++) begin
      iota_bits[8*(i/7)+i%7] = lfsr[0];
      lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
  endfunction
endpackage
