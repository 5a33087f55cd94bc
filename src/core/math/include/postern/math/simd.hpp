#pragma once

#include <cstdint>
#include <string_view>

namespace postern {

/// The instruction set in use: "portable", "avx2", "avx512" or "neon". It is the best that the CPU
/// has, capped by the environment variable POSTERN_SIMD, which is read once. Results never depend
/// on it. Throws ParameterError if the variable holds another name.
std::string_view instruction_set();

namespace detail {

enum class Simd : std::uint8_t { portable, avx2, avx512, neon };
Simd simd_in_use();

}  // namespace detail
}  // namespace postern
