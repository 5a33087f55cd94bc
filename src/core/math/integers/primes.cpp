#include "postern/math/primes.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "postern/math/detail/word.hpp"
#include "postern/support/error.hpp"

namespace postern {
namespace {

constexpr std::array kSmallPrimes = {2,  3,  5,  7,  11, 13, 17, 19, 23, 29, 31, 37, 41,
                                     43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97};
// Miller and Rabin's test is exact with that many of them as bases.
std::size_t bases_for(std::size_t bits) {
  if (bits <= 31) return 4;
  return bits <= 81 ? 13 : kSmallPrimes.size();
}

// The calls of a Divisor, for a modulus of any length.
struct LongModulus {
  Integer multiply(const Integer& a, const Integer& b) const { return a * b % value; }
  Integer power(const Integer& base, const Integer& exponent) const {
    return detail::power_mod(base, exponent, value);
  }

  Integer value;
};

template <class Number, class Modulus>
bool passes_tests(const Number& n, const Modulus& modulo, std::size_t bases) {
  for (const int prime : kSmallPrimes)
    if (n % Number(prime) == 0) return n == Number(prime);
  const Number minus_one = n - 1;
  Number odd = minus_one;
  std::size_t twos = 0;
  for (; odd % 2 == 0; odd >>= 1) ++twos;
  return std::ranges::all_of(std::span(kSmallPrimes).first(bases), [&](int base) {
    Number x = modulo.power(Number(base), odd);
    if (x == 1) return true;
    for (std::size_t i = 0; i < twos; ++i, x = modulo.multiply(x, x))
      if (x == minus_one) return true;
    return false;
  });
}

}  // namespace

// Every file's ring is tested as it loads, so a word takes no Integer arithmetic.
bool is_prime(const Integer& candidate) {
  if (candidate < 2) return false;
  const std::size_t bits = candidate.bit_length();
  if (bits > 60) return passes_tests(candidate, LongModulus{candidate}, bases_for(bits));
  const auto word = static_cast<detail::Word>(candidate.to_int64());
  return passes_tests(word, detail::Divisor(word), bases_for(bits));
}

std::vector<Integer> find_ntt_primes(std::size_t bits, std::size_t degree, std::size_t count) {
  if (degree == 0) throw ParameterError("degree 0 has no NTT; choose a power of two");
  return detail::find_primes(bits, {1, Integer(degree) * 2}, count);
}

std::vector<Integer> detail::find_primes(std::size_t bits, const ResidueClass& among,
                                         std::size_t count) {
  if (bits < 2 || bits > kMaxModulusBits)
    throw ParameterError(detail::concat("cannot search for primes of ", bits, " bits; choose 2 to ",
                                        kMaxModulusBits));
  const auto& [residue, step] = among;
  std::vector<Integer> primes;
  for (Integer candidate = ((Integer(1) << bits) - 1 - residue) / step * step + residue;
       primes.size() < count && candidate.bit_length() == bits; candidate -= step)
    if (is_prime(candidate)) primes.push_back(candidate);
  if (primes.size() < count)
    throw ParameterError(detail::concat("there are ", primes.size(), " primes of ", bits,
                                        " bits that are ", residue, " modulo ", step, ", not ",
                                        count, "; choose more bits, or name the modulus"));
  return primes;
}

}  // namespace postern
