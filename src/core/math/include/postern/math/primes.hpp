#pragma once

#include <cstddef>
#include <vector>

#include "postern/math/integer.hpp"

namespace postern {

inline constexpr std::size_t kMaxModulusBits = 1024;

/// Miller-Rabin with fixed bases: a proof below 2^81, and sound above for any number that was not
/// built to deceive it.
bool is_prime(const Integer& candidate);

/// The `count` largest primes of `bits` bits that are 1 modulo 2 `degree`, largest first.
/// Throws ParameterError if there are too few.
std::vector<Integer> find_ntt_primes(std::size_t bits, std::size_t degree, std::size_t count = 1);

namespace detail {

struct ResidueClass {
  Integer residue, modulus;
};
// Like find_ntt_primes, in any class.
std::vector<Integer> find_primes(std::size_t bits, const ResidueClass& among, std::size_t count);

}  // namespace detail
}  // namespace postern
