#include <algorithm>
#include <cmath>
#include <sstream>

#include "tour.hpp"

namespace tour {
namespace {

using namespace postern;

void integers() {
  Integer value = Integer::parse("2^70-6");
  CHECK(value.bit_length() == 70 && value.to_double() == 0x1p70 && value.log2() > 69.9);
  value += 6;
  value >>= 66;
  value *= 3;
  value -= 2;
  value <<= 1;
  value /= 2;
  value %= 40;
  CHECK(value.to_int64() == 6 && value.to_string() == "6" && Integer() < value);
  CHECK(((value + 4 - 1) * 3 / 2 % 7 << 2 >> 1) == -Integer::from_double(-12.5));
  std::ostringstream text;
  text << value;
  CHECK(text.str() == "6");

  static_assert(kMaxModulusBits >= 1024);
  CHECK(is_prime(12289) && find_ntt_primes(14, 1024).front() == 12289);
  CHECK(find_ntt_primes(30, 8, 2).size() == 2);
}

void generators(Rng& rng) {
  static_assert(std::uniform_random_bit_generator<Rng> && Rng::min() < Rng::max());
  std::array<std::byte, 32> seed{};
  rng.fill(seed);
  const Rng::result_type word = Rng::from_seed(seed)();
  CHECK(word == Rng::from_seed(seed)() && word != Rng::from_os()());
  std::vector<Rng> children = rng.split(2);
  Rng moved = std::move(children[0]);
  CHECK(moved() != children[1]() && throws<StateError>([&] { return children[0](); }));
}

void gaussians(Rng& rng) {
  static_assert(Stddev::kMin <= 0x1p-8 && Stddev::kMax >= 0x1p256);
  CHECK(Stddev::from_s(4.578) < Stddev(2) && Stddev::smoothing().value() > 1.8);
  std::vector<double> centres(8);
  sample_normal(centres, rng);
  CHECK(centres[0] != centres[1]);

  const IntegerGaussian gaussian(Stddev(1000));
  std::vector<std::int64_t> samples(8);
  gaussian.sample(samples, rng);
  CHECK(samples[0] != samples[1] && gaussian.stddev() == Stddev(1000));
  gaussian.sample(std::vector(8, 1e9), samples, rng);
  CHECK(std::abs(static_cast<double>(samples[0]) - 1e9) <= gaussian.tail_bound());

  static_assert(TableGaussian::kMinStddev <= 1 && TableGaussian::kMaxStddev >= 4096);
  CHECK(to_string(TableGaussian(Stddev(9)).method()) == "constant-time");
  for (const GaussianMethod method :
       {GaussianMethod::constant_time, GaussianMethod::cdt, GaussianMethod::knuth_yao,
        GaussianMethod::bernoulli, GaussianMethod::ziggurat}) {
    const TableGaussian table(Stddev(9), method);
    std::vector<std::int32_t> values(64);
    table.sample(values, rng);
    CHECK(std::ranges::max(values) > 0 && table.stddev() == Stddev(9) && table.table_bytes() > 0);
    CHECK(std::ranges::count(kGaussianMethods, method) == 1);
  }
}

}  // namespace

void numbers(Rng& rng) {
  integers();
  generators(rng);
  gaussians(rng);
}

}  // namespace tour
