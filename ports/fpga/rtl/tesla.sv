// The constants of ring-tesla-2, and the types that pass between modules.
package tesla;
  // Neither core needs all of them.
  /* verilator lint_off UNUSEDPARAM */
  localparam int Q = 51750913;
  localparam int WEIGHT = 19;  // omega
  localparam int DROPPED_BITS = 23;  // d
  localparam int MASK_BOUND = 4194303;  // B
  localparam int SECRET_BOUND = 3173;  // U
  localparam int ERROR_BOUND = 2766;  // L
  localparam int RESPONSE_BOUND = MASK_BOUND - SECRET_BOUND;

  // The data of the beat that closes a reply.
  localparam logic [7:0] OK = 0;
  localparam logic [7:0] BAD_KEY = 1;
  localparam logic [7:0] MALFORMED = 2;
  localparam logic [7:0] REJECTED = 3;
  /* verilator lint_on UNUSEDPARAM */

  typedef logic [25:0] residue_t;  // In [0, q).

  // For a signed value in [-q, q).
  function automatic logic [25:0] to_residue(input logic [26:0] value);
    to_residue = value[25:0] + (value[26] ? 26'(Q) : 26'd0);
  endfunction

  // One nonzero coefficient of a challenge.
  typedef struct packed {
    logic negative;
    logic [8:0] position;
  } term_t;

  // hash_unit says what each does.
  typedef enum logic [2:0] {
    SAVE_DIGEST,
    SAVE_FRESH,
    HASH_SECRET,
    HASH_KEY,
    HASH_MESSAGE,
    HASH_MASK,
    HASH_COMMITMENT
  } job_t;
endpackage
