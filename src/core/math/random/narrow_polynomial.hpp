#pragma once

#include <array>

namespace postern::detail {

// P0(N) / N, as a Chebyshev series in 2 (N / 10.8)^2 - 1.
// Made by tools/fit_rounding_polynomial.py --narrow, for |N| <= 10.8.
inline constexpr std::array<double, 35> kNarrowPolynomial = {
    0x1.2bdb685d59f93p+0,   0x1.7a85bf386f4ccp-8,  -0x1.24fef51ed1732p-10, 0x1.16e0afaef5032p-12,
    -0x1.2a01160102df7p-14, 0x1.59ee5119e7a7fp-16, -0x1.ad5a11fd78bffp-18, 0x1.1a335a80f3677p-19,
    -0x1.865c687cd2473p-21, 0x1.1abddd406664cp-22, -0x1.ab5b1c4a3e9c6p-24, 0x1.5007f2455d3ddp-25,
    -0x1.1252aac5da60dp-26, 0x1.d04a94e05337cp-28, -0x1.96dabca285b72p-29, 0x1.70f0207926634p-30,
    -0x1.5a1ac964d756dp-31, 0x1.4fe70d1c730e0p-32, -0x1.515def77bed17p-33, 0x1.5ed5e6e9bf387p-34,
    -0x1.7a0426fec2034p-35, 0x1.a65023096115cp-36, -0x1.e97ac3368d6b5p-37, 0x1.265e57ec4ee70p-37,
    -0x1.6f4ac0349834fp-38, 0x1.dacff49567759p-39, -0x1.3d34f490f5dd0p-39, 0x1.b462fd16d9ca9p-40,
    -0x1.336035a681849p-40, 0x1.b8144e60ddf5dp-41, -0x1.3cdb53b099487p-41, 0x1.c3d9732bc3af5p-42,
    -0x1.36c581275a07ep-42, 0x1.8621610deaf62p-43, -0x1.7885c4c9f9c5cp-44};

}  // namespace postern::detail
