// Measures the samplers' errors against long doubles, and adds them up for the named sets. It
// prints the figures of docs/security.md, which defines a sampler's cost.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <iostream>
#include <numbers>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "gadget/sampler_kernels.hpp"
#include "oracle/slots.hpp"
#include "oracle/statistics.hpp"
#include "postern/lattice/automorphism.hpp"
#include "postern/lattice/detail/slot_gaussian.hpp"
#include "postern/math/detail/narrow_rounding.hpp"
#include "postern/trapdoor/trap_gen.hpp"
#include "random/gaussian_kernels.hpp"
#include "trapdoor/ntru_scores.hpp"

namespace postern::test {
namespace {

using Word = std::uint64_t;
using Real = long double;
using Complex = std::complex<Real>;

constexpr Real kPi = std::numbers::pi_v<Real>;
const double kEta = 4.578 / std::sqrt(2 * std::numbers::pi);

void report(const std::string& name, Real value) {
  std::cout << name << ": 2^" << std::round(10 * std::log2(value)) / 10 << '\n';
}

// The three words of each pair of normal values, and what the kernel makes of them.
struct Pairs {
  explicit Pairs(const std::vector<std::array<Word, 3>>& words_in, bool has_third)
      : words(words_in), values(2 * words.size()) {
    std::vector<double> third;
    for (std::size_t i = 0; i < words.size(); ++i) {
      values[i] = std::bit_cast<double>(words[i][0]);
      values[words.size() + i] = std::bit_cast<double>(words[i][1]);
      third.push_back(std::bit_cast<double>(words[i][2]));
    }
    detail::words_to_normals(values, has_third ? third.data() : nullptr);
  }

  Complex computed(std::size_t i) const { return {values[i], values[words.size() + i]}; }
  // `radius_rest` and `angle_rest` are in (0, 1), and stand for the bits past 76 and past 50.
  Complex ideal(std::size_t i, Real radius_rest, Real angle_rest) const {
    const Word turn = words[i][1];
    Real uniform = (words[i][0] + ((turn & 0xfff) + radius_rest) / 4096) * 0x1p-64L;
    if (uniform < 0x1p-84L) uniform *= 0x1p84L;
    const Real angle = ((((turn << 2) >> 14) + angle_rest) * 0x1p-50L - 0.5L) * kPi / 2;
    const Complex pair =
        std::polar(std::sqrt(-2 * std::log(uniform)), angle) * (turn >> 63 == 0 ? 1.0L : -1.0L);
    return (turn >> 62) % 2 == 1 ? Complex(pair.imag(), pair.real()) : pair;
  }

  std::vector<std::array<Word, 3>> words;
  std::vector<double> values;
};

// This covers the logarithm, the root, the sine and the cosine, over the whole range of exponents.
TEST(Normal, MatchesBoxMuller) {
  constexpr Word kOnes = ~Word{0};
  std::mt19937_64 generator(1);
  std::vector<std::array<Word, 3>> words = {
      {0, 0, Word{1} << 56}, {0, 0, (Word{1} << 56) - 1},       {0, 0, 0},    {0, kOnes, kOnes},
      {kOnes, kOnes, kOnes}, {Word{1} << 63, Word{1} << 61, 0}, {kOnes, 0, 0}};
  while (words.size() < 100'000) {
    const Word word = generator() >> (words.size() % 2 == 0 ? 0 : generator() % 64);
    words.push_back({words.size() % 8 == 1 ? ~word : word, generator(), generator()});
    if (words.size() % 16 == 0)
      words.back() = {0, generator() << 12, generator() >> generator() % 16};
  }
  for (const bool high : {false, true}) {
    const Pairs pairs(words, high);
    Real worst = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const Complex ideal =
          pairs.ideal(i, high ? ((words[i][2] >> 12) + 0.5L) * 0x1p-52L : 0.5L, 0.5L);
      const Real radius = std::abs(ideal);
      ASSERT_LT(std::abs(pairs.computed(i)), high ? 10.8 : 10.34);
      // Rounding the uniform value moves the radius r by 2^-53 / r.
      worst = std::max(worst, std::abs(pairs.computed(i) - ideal) * radius / (radius * radius + 1));
    }
    report("a normal pair, worst error over r + 1/r", worst);
    EXPECT_LT(worst, 0x1p-50);
    EXPECT_GT(std::abs(pairs.computed(0)), high ? 10.79 : 10.33);
  }
}

// The mean square distance from an ideal normal value, whose input has endless bits.
Real normal_error() {
  std::mt19937_64 generator(2);
  std::vector<std::array<Word, 3>> words(1 << 17);
  for (auto& triple : words) triple = {generator(), generator(), generator()};
  const Pairs pairs(words, true);
  Real sum = 0;
  for (std::size_t i = 0; i < words.size(); ++i)
    sum += std::norm(pairs.computed(i) -
                     pairs.ideal(i, words[i][2] * 0x1p-64L, generator() * 0x1p-64L));
  return sum / static_cast<Real>(2 * words.size());
}

// For each item, the least double of its interval at which `holds` does, given all the middles.
template <class Holds>
std::vector<double> bisect(std::vector<double> low, std::vector<double> high, const Holds& holds) {
  std::vector<double> middle(low.size());
  for (int step = 0; step < 75; ++step) {
    for (std::size_t i = 0; i < low.size(); ++i) middle[i] = low[i] + (high[i] - low[i]) / 2;
    const std::vector<bool> verdicts = holds(middle);
    for (std::size_t i = 0; i < low.size(); ++i) (verdicts[i] ? high : low)[i] = middle[i];
  }
  return high;
}

struct LevelErrors {
  Real worst = 0;     // Relative, of any outcome that the cut at 10.8 leaves whole.
  Real distance = 0;  // Statistical.
  Real cost = 0;
};

// Given an ideal normal value: finds those at which the output steps from one integer to the next.
template <class ToNoise>
LevelErrors rounding_errors(double stddev, const ToNoise& to_noise) {
  constexpr std::size_t kOutcomes = 4096;
  constexpr double kReach = 10.8;
  std::mt19937_64 generator(3);
  std::vector<double> centres;
  std::vector<std::int64_t> steps;  // Each outcome, then the next integer.
  for (std::size_t i = 0; i < kOutcomes; ++i) {
    constexpr std::array kAwkward = {0.0, 0.5, -0.25, 1e-9, 0.499999, -77.7, 0x1p40 + 0.375};
    const double centre = i % 2 == 0 ? kAwkward.at(generator() % kAwkward.size())
                                     : static_cast<double>(generator() >> 11) * 0x1p-53;
    const double offset = stddev * kReach * ((2 * static_cast<double>(i) + 1) / kOutcomes - 1);
    centres.insert(centres.end(), 2, centre);
    steps.insert(steps.end(), {std::llround(centre + offset), std::llround(centre + offset) + 1});
  }
  const std::vector<double> normals = bisect(
      std::vector(steps.size(), -kReach), std::vector(steps.size(), kReach), [&](auto noise) {
        std::vector<std::int64_t> out(steps.size());
        to_noise(noise);
        detail::round_with_noise(out, centres.data(), noise.data());
        std::vector<bool> reached;
        for (std::size_t i = 0; i < out.size(); ++i) reached.push_back(out[i] >= steps[i]);
        return reached;
      });

  LevelErrors errors;
  const Real outcomes_for_each = 2 * kReach * stddev / kOutcomes;
  for (std::size_t i = 0; i < steps.size(); i += 2) {
    if (normals[i] < 1e-9 - kReach || normals[i + 1] > kReach - 1e-9) continue;
    // The weights of the integers have this sum, by Poisson's formula, within 2^-160 from eta0 up.
    const Real ripple = 2 * std::exp(-2 * kPi * kPi * stddev * stddev) *
                        std::cos(2 * kPi * std::remainder(centres[i], 1));
    const Real total = stddev * std::sqrt(2 * kPi) * (1 + ripple);
    const Real scaled = (static_cast<Real>(steps[i]) - centres[i]) / stddev;
    const Real wanted = std::exp(-scaled * scaled / 2) / total;
    const Real error = oracle::normal_probability(normals[i], normals[i + 1]) / wanted - 1;
    errors.worst = std::max(errors.worst, std::abs(error));
    errors.distance += outcomes_for_each * wanted * std::abs(error) / 2;
    errors.cost += outcomes_for_each * wanted * error * error / 2;
  }
  return errors;
}

LevelErrors level_errors(double stddev) {
  const detail::Level level(stddev);
  return rounding_errors(
      stddev, [&](std::span<double> noise) { detail::apply_odd_polynomial(noise, level.terms()); });
}

// With the error of the normal value, as if that moved each step on its own.
Real level_cost(double stddev) {
  static const Real kNormalError = normal_error();
  return level_errors(stddev).cost + kNormalError * stddev * stddev;
}

TEST(Level, GivesEachOutcomeItsProbability) {
  ASSERT_EQ(Stddev::smoothing().value(), kEta);
  const LevelErrors at_eta = level_errors(kEta);
  report("width eta, worst relative error of an outcome", at_eta.worst);
  report("width eta, statistical distance", at_eta.distance);
  EXPECT_LT(at_eta.worst, 0x1p-44);
  EXPECT_LT(at_eta.distance, 0x1p-50);
  // The polynomial has another length at almost each of these.
  for (double stddev = kEta; stddev < 0x1p16; stddev *= stddev < 8 ? 1.07 : 1.9) {
    const LevelErrors errors = level_errors(stddev);
    EXPECT_LT(errors.worst, 0x1p-44 * stddev) << stddev;
    EXPECT_LT(errors.cost, 0x1p-100 * (stddev * stddev + 4)) << stddev;
  }
  report("a normal value, root mean square error", std::sqrt(normal_error()));
  EXPECT_LT(normal_error(), 0x1p-100);
  for (const double stddev : {kEta, 32.0, 128.0, 0x1p16}) {
    report("cost of a level of width " + std::to_string(stddev), level_cost(stddev));
    EXPECT_LT(level_cost(stddev), 0x1p-100 * (stddev * stddev + 4));
  }
}

TEST(Level, IsIncreasingAndBounded) {  // The bisection relies on the first.
  for (const double stddev : {kEta, 2.0, 3.0, 10.0, 0x1p16}) {
    std::vector<double> values;
    for (int i = -108'000; i < 108'000; ++i) values.push_back(i * 1e-4);
    detail::apply_odd_polynomial(values, detail::Level(stddev).terms());
    EXPECT_TRUE(std::ranges::is_sorted(values));
    EXPECT_GT(values.front(), -10.8 * stddev);
  }
}

Real ladder_cost(double stddev) {
  const detail::Ladder ladder(Stddev(stddev), Precision::high);
  Real cost = 0;
  for (std::size_t i = 0; i < ladder.levels(); ++i) cost += level_cost(ladder.level(i).stddev());
  return cost;
}

// Klein's centres, found as the noise at which each y_i steps, against Gram and Schmidt's process
// on the basis itself. Returns the mean square error.
Real klein_centre_error(double base, std::size_t digits) {
  constexpr std::size_t kLanes = 256;
  std::vector<std::vector<Real>> orthogonal;
  std::vector<double> inverse_pivots;
  const auto dot = [](const auto& x, const auto& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0L);
  };
  for (double pivot = base * base + 1; orthogonal.size() + 1 < digits;
       pivot = base * base + 1 - base * base / pivot) {
    std::vector<Real> vector(digits);
    vector[orthogonal.size()] = base;
    vector[orthogonal.size() + 1] = -1;
    for (const auto& earlier : orthogonal) {
      const Real share = dot(vector, earlier) / dot(earlier, earlier);
      for (std::size_t i = 0; i < digits; ++i) vector[i] -= share * earlier[i];
    }
    orthogonal.push_back(vector);
    inverse_pivots.push_back(1 / pivot);
  }

  std::mt19937_64 generator(4);
  std::vector<double> z(digits * kLanes);
  for (std::size_t at = 0; at < z.size(); ++at)  // The top digit reaches 4 alpha.
    z[at] = std::floor((at + kLanes < z.size() ? 1 : 7 * (base + 1) / base) * base *
                       static_cast<double>(generator() >> 11) * 0x1p-53);
  const auto rounded = [&](std::size_t row, const std::vector<double>& row_noise) {
    std::vector<double> y((digits - 1) * kLanes, 3.3);
    std::vector<double> scratch(kLanes);
    std::ranges::copy(row_noise, &y[row * kLanes]);
    detail::round_by_klein({kLanes, digits, base, z.data(), y.data(), scratch.data(), nullptr, 0},
                           inverse_pivots.data());
    return y;
  };
  Real sum = 0;
  for (std::size_t row = 0; row + 1 < digits; ++row) {
    const std::vector<double> y = rounded(row, std::vector(kLanes, 0.0));
    const std::vector<double> steps =
        bisect(std::vector(kLanes, 0.0), std::vector(kLanes, 1.5), [&](const auto& noise) {
          const std::vector<double> moved = rounded(row, noise);
          std::vector<bool> stepped;
          for (std::size_t at = row * kLanes; at < (row + 1) * kLanes; ++at)
            stepped.push_back(moved[at] > y[at]);
          return stepped;
        });
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      std::vector<Real> point(digits);
      for (std::size_t i = digits; i-- > 0;) {
        point[i] = z[i * kLanes + lane];
        if (i <= row || i + 1 == digits) continue;
        point[i] += base * y[i * kLanes + lane];
        point[i + 1] -= y[i * kLanes + lane];
      }
      const Real centre = -dot(point, orthogonal[row]) / dot(orthogonal[row], orthogonal[row]);
      sum += std::pow(y[row * kLanes + lane] + 0.5L - steps[lane] - centre, 2);
    }
  }
  return sum / static_cast<Real>((digits - 1) * kLanes);
}

detail::SlotGaussian top_sampler(const Trapdoor& trapdoor) {
  const double s = trapdoor.stddev().value();
  const double alpha = trapdoor.params().gadget().stddev().value();
  const double weight = alpha * alpha / ((s - alpha) * (s + alpha)) * s * s;
  const detail::SlotMatrix& gram = detail::secret_of(trapdoor).w.top.gram();
  return {Field(trapdoor.params().ring().degree()), detail::Ladder(Stddev(s / 4), Precision::high),
          gram.cholesky_of_difference(s * s - s * s / 16, weight).value()};
}

// The continuous part of a perturbation's top, against the same factor in long doubles and sums in
// place of FFTs. Returns the mean square error over s^2. In: the trapdoor has two rows.
Real top_error(const Trapdoor& trapdoor) {
  const std::size_t n = trapdoor.params().ring().degree();
  const double s = trapdoor.stddev().value();
  const double alpha = trapdoor.params().gadget().stddev().value();
  const Real weight = 1 / (1 / (Real{alpha} * alpha) - 1 / (Real{s} * s));
  const detail::SlotGaussian gaussian = top_sampler(trapdoor);
  Rng rng = Rng::from_seed("top");
  detail::SlotMatrix normals({2, 1, n});
  sample_normal(normals.all(), rng);
  std::vector<double> computed(2 * n);
  gaussian.add_shaped(computed, normals);

  std::vector<Complex> powers;  // Of a root of X^n + 1.
  for (std::size_t i = 0; i < 2 * n; ++i) powers.push_back(std::polar(1.0L, kPi * i / n));
  std::vector<double> roots(n);  // The spectrum of X shows which root each slot stands for.
  roots[1] = 1;
  detail::fft_of(gaussian.field).forward(roots);
  const std::vector<std::int64_t> t = trapdoor.reveal().to_int64();
  const std::size_t cols = trapdoor.reveal().cols();
  std::vector<Real> wanted(2 * n);
  for (std::size_t slot = 0; slot < n / 2; ++slot) {
    const std::size_t step = std::lround(std::atan2(roots[n / 2 + slot], roots[slot]) / kPi * n);
    const auto power = [&](std::size_t i) { return powers[i * step % (2 * n)]; };
    Real first = Real{s} * s * 15 / 16;
    Real second = first;
    Complex across = 0;
    for (std::size_t col = 0; col < cols; ++col) {
      Complex upper = 0;
      Complex lower = 0;
      for (std::size_t i = 0; i < n; ++i) {
        upper += power(i) * static_cast<Real>(t[col * n + i]);
        lower += power(i) * static_cast<Real>(t[(cols + col) * n + i]);
      }
      first -= weight * std::norm(upper);
      second -= weight * std::norm(lower);
      across -= weight * lower * std::conj(upper);
    }
    const auto normal = [&](std::size_t row) {
      return Complex(normals(row)[slot], normals(row)[n / 2 + slot]) * std::sqrt(2.0L / n);
    };
    const Complex upper = std::sqrt(first) * normal(0);
    const Complex lower = across / std::sqrt(first) * normal(0) +
                          std::sqrt(second - std::norm(across) / first) * normal(1);
    for (std::size_t i = 0; i < n; ++i) {
      wanted[i] += upper.real() * power(i).real() + upper.imag() * power(i).imag();
      wanted[n + i] += lower.real() * power(i).real() + lower.imag() * power(i).imag();
    }
  }
  Real sum = 0;
  for (std::size_t i = 0; i < 2 * n; ++i) sum += std::pow((computed[i] - wanted[i]) / s, 2);
  return sum / static_cast<Real>(2 * n);
}

// Ties the parts that the next test adds up to the sampler itself. The last row of a preimage comes
// from the bottom's ladder and the G-sampler, whose stream starts where the top's sampler stopped.
TEST(NamedSets, AreDrawnFromTheMeasuredParts) {
  for (const std::string& name : TrapdoorParams::names()) {
    const auto params = TrapdoorParams::named(name);
    if (detail::is_ntru(params)) continue;
    Rng rng = Rng::from_seed("parts");
    const auto [a, trapdoor] = generate_trapdoor(params, rng);
    const detail::FamilySampler& family = detail::family_of(trapdoor.sampler());
    const Matrix<> u = sample_uniform(params.ring(), 1, 1, rng);
    std::array streams = {Rng::from_seed(name), Rng::from_seed(name), Rng::from_seed(name)};
    const ShortMatrix x = family.preimage(u, family.perturb(streams[0]), streams[0]);
    const ShortMatrix p = family.perturb(streams[1]).reveal(detail::kInternal);

    const std::size_t n = params.ring().degree();
    const double s = params.stddev().value();
    const double alpha = params.gadget().stddev().value();
    const ShortMatrix bottom =
        sample_gaussian(n, params.trapdoor_cols(), 1, Stddev(std::sqrt((s - alpha) * (s + alpha))),
                        streams[2], Precision::high);
    std::vector<double> centres(2 * n);
    std::vector<std::int64_t> top(2 * n);
    top_sampler(trapdoor).sample(centres, {top.data(), top.size()}, streams[2]);
    const ShortMatrix z = params.gadget().sample_preimage(u - a * p, streams[2],
                                                          GadgetMethod::klein, Precision::high);
    const auto last = [](const ShortMatrix& column) {
      return column.row_range(column.rows() - 1, 1);
    };
    EXPECT_TRUE(last(x) == last(bottom) + last(z)) << name;
  }
}

TEST(NamedSets, LoseUnderOneBitAfter2To64Signatures) {
  for (const std::string& name : TrapdoorParams::names()) {
    const auto params = TrapdoorParams::named(name);
    if (detail::is_ntru(params)) continue;
    Rng rng = Rng::from_seed("budget");
    const Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
    ASSERT_EQ(trapdoor.sampler().precision(), Precision::high);
    const auto n = static_cast<Real>(params.ring().degree());
    const std::size_t k = params.gadget().digits();
    const double base = params.gadget().base().to_double();
    const double alpha = params.gadget().stddev().value();
    const double s = params.stddev().value();

    const Real top_centres = top_error(trapdoor);
    const Real gadget_centres = klein_centre_error(base, k);
    EXPECT_LT(top_centres, 0x1p-96);
    EXPECT_LT(gadget_centres, 0x1p-100);
    // T bottom is exact. Scaling and adding it rounds three times, by under 2^-53 s each.
    const Real top =
        2 * n * (ladder_cost(s / 4) + (top_centres + normal_error() + 0x3p-106L) * 16 / 2);
    const Real bottom = n * params.trapdoor_cols() * ladder_cost(std::sqrt(s * s - alpha * alpha));
    // The centre of y* is a quotient under 1, rounded twice.
    const double norm_of_g = std::sqrt((std::pow(base, 2 * k) - 1) / (base * base - 1));
    const Real gadget =
        n * (ladder_cost(alpha * norm_of_g / params.ring().modulus().to_double()) + 0x1p-104L +
             (k - 1) * (level_cost(alpha / base) + gadget_centres / (2 * kEta * kEta)));

    // No ladder here has over six levels, and the fold of each pair of normal values adds 2^-84.
    const Real folded = 0x1p64L * n * 6 * (params.cols() + k) / 2 * 0x1p-84L;
    EXPECT_LE(detail::Ladder(params.stddev(), Precision::high).levels(), 5);
    const Real level = name.ends_with("128") ? 128 : 256;
    const Real cost = top + bottom + gadget;
    const Real lost =
        2 * std::sqrt(std::numbers::log2e * level * 0x1p64L * cost) + std::numbers::log2e * folded;
    report(name + ", error of the top over s", std::sqrt(top_centres));
    report(name + ", error of the gadget's centres", std::sqrt(gadget_centres));
    for (const auto& [part, value] :
         {std::pair{"bottom", bottom}, {"top", top}, {"gadget", gadget}, {"signature", cost}})
      report(name + ", cost of the " + part, value);
    std::cout << name << ", bits lost: " << lost << '\n';
    EXPECT_LT(lost, 1);
  }
}

constexpr double kNarrowEta = 1.2;

LevelErrors narrow_errors() { return rounding_errors(kNarrowEta, detail::apply_narrow_polynomial); }

TEST(NarrowRounding, GivesEachOutcomeItsProbability) {
  const LevelErrors errors = narrow_errors();
  report("width eta0, worst relative error of an outcome", errors.worst);
  report("width eta0, statistical distance", errors.distance);
  report("width eta0, cost", errors.cost);
  EXPECT_LT(errors.worst, 0x1p-38);
  EXPECT_LT(errors.cost, 0x1p-81);

  std::vector<double> values;
  for (int i = -108'000; i < 108'000; ++i) values.push_back(i * 1e-4);
  detail::apply_narrow_polynomial(values);
  EXPECT_TRUE(std::ranges::is_sorted(values));
}

std::vector<Complex> long_slots(const ShortMatrix& poly) {
  const std::vector<std::int64_t> integers = poly.to_int64();
  return oracle::to_slots(std::vector<Real>(integers.begin(), integers.end()));
}

// x1 f* - x0 g*, which is D (z0 - c0). Its constant term is -<x, b0>.
ShortMatrix along_b0(const detail::NtruBasis& basis, const ShortMatrix& x) {
  return x.entry(1) * adjoint(basis.f) - x.entry(0) * adjoint(basis.g);
}

std::vector<Real> slots_of_d(const detail::NtruBasis& basis) {
  const std::vector<Complex> f = long_slots(basis.f);
  const std::vector<Complex> g = long_slots(basis.g);
  std::vector<Real> d;
  for (std::size_t i = 0; i < f.size(); ++i) d.push_back(std::norm(f[i]) + std::norm(g[i]));
  return d;
}

// The centres c0, found as the noise at which each coefficient of z0 steps, against those that x
// implies. Returns the mean square error. The centres t1 are fractions, rounded twice.
Real ntru_slot_centre_error(const NtruCase& ntru, const Matrix<>& u, Rng& rng) {
  const std::size_t n = ntru.ring.degree();
  const detail::NtruBasis& basis = ntru.key.basis;
  const auto sampler = ntru.sampler(detail::make_ntru_slot_sampler);
  detail::Buffer<double> noise = sampler->draw_noise(rng);
  const ShortMatrix x = sampler->preimage(u, noise);
  const std::vector<double> drawn(noise.begin(), noise.begin() + n);
  std::vector<double> above = drawn;
  for (double& value : above) ++value;
  const std::vector<double> steps = bisect(drawn, above, [&](const std::vector<double>& middle) {
    std::ranges::copy(middle, noise.begin());
    const ShortMatrix moved = sampler->preimage(u, noise) - x;
    const std::vector<std::int64_t> q_times_step =
        (moved.entry(0) * basis.big_f + moved.entry(1) * basis.big_g).to_int64();
    return std::vector<bool>(q_times_step.begin(), q_times_step.end());
  });

  std::vector<Complex> slots = long_slots(along_b0(basis, x));
  const std::vector<Real> d = slots_of_d(basis);
  for (std::size_t i = 0; i < d.size(); ++i) slots[i] /= d[i];
  const std::vector<Real> offsets = oracle::from_slots(slots);
  Real sum = 0;
  for (std::size_t i = 0; i < n; ++i) sum += std::pow(offsets[i] + 0.5L - steps[i], 2);
  return sum / static_cast<Real>(n);
}

// The same for the tree's last leaf, into whose centre all the others go. Its vector is b0 itself.
Real ntru_tree_centre_error(const NtruCase& ntru, const Matrix<>& u, Rng& rng) {
  constexpr int kTrials = 16;
  const std::size_t last = ntru.ring.degree() - 1;
  const detail::NtruBasis& basis = ntru.key.basis;
  const auto sampler = ntru.sampler(detail::make_ntru_tree_sampler);
  const Real length = (basis.f.squared_norm() + basis.g.squared_norm()).to_double();
  Real sum = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    detail::Buffer<double> noise = sampler->draw_noise(rng);
    const ShortMatrix x = sampler->preimage(u, noise);
    const double step = bisect({noise[last]}, {noise[last] + 1}, [&](const auto& middle) {
      noise[last] = middle[0];
      return std::vector{sampler->preimage(u, noise) != x};
    })[0];
    sum += std::pow(along_b0(basis, x).to_int64()[0] / length + 0.5L - step, 2);
  }
  return sum / kTrials;
}

// The continuous noise of the slot method, against long doubles. Returns the mean square error,
// most of which is the 2^-44 of eta0^2 that the sampler leaves in.
Real ntru_spread_error(const NtruCase& ntru) {
  const std::size_t n = ntru.ring.degree();
  std::array streams = {Rng::from_seed("spread"), Rng::from_seed("spread")};
  const auto computed = ntru.sampler(detail::make_ntru_slot_sampler)->draw_noise(streams[0]);
  std::vector<double> rounding(2 * n);
  std::vector<double> normals(2 * n);
  sample_normal(rounding, streams[1], Precision::high);
  sample_normal(normals, streams[1], Precision::high);
  detail::apply_narrow_polynomial(rounding);

  std::vector<double> roots(n);  // The spectrum of X shows which root each slot stands for.
  roots[1] = 1;
  detail::fft_of(Field(n)).forward(roots);
  const std::vector<Real> d = slots_of_d(ntru.key.basis);
  const Real q = ntru.ring.modulus().to_double();
  const Real s = ntru.stddev.value();
  Real sum = 0;
  for (const std::size_t first : {std::size_t{0}, n}) {
    std::vector<Complex> slots(n / 2);
    for (std::size_t slot = 0; slot < n / 2; ++slot) {
      const std::size_t step = std::lround(std::atan2(roots[n / 2 + slot], roots[slot]) / kPi * n);
      const std::size_t at = step % (2 * n) / 4;
      const Real variance = s * s * (first == 0 ? 1 / d[at] : d[at] / (q * q));
      slots[at] = Complex(normals[first + slot], normals[first + n / 2 + slot]) *
                  std::sqrt((variance - Real{kNarrowEta} * kNarrowEta) * n / 2);
    }
    const std::vector<Real> spread = oracle::from_slots(slots);
    for (std::size_t i = 0; i < n; ++i)
      sum += std::pow(computed[first + i] - (spread[i] + rounding[first + i]), 2);
  }
  return sum / static_cast<Real>(2 * n);
}

// A preimage is 2 n roundings. The weight of the integers ripples by a factor 1 +- epsilon with the
// centre of each. At worst those add up, which by Hoeffding's lemma costs (2 n epsilon)^2 / 2.
TEST(NtruKeys, SupportOver2To44Signatures) {
  const Real epsilon = 2 * std::exp(-2 * kPi * kPi * kNarrowEta * kNarrowEta);
  const Real rounding = narrow_errors().cost;
  const Real normal = normal_error();
  const auto widest = [](NtruCase ntru) {
    ntru.stddev = Stddev(detail::widest_ntru_stddev(ntru.ring));
    return ntru;
  };
  const NtruCase largest = good_ntru_case(2048, kLargestNtruPrime, 1.05);
  for (const NtruCase& ntru : {good_ntru_case(512, 12289, 1.14), good_ntru_case(1024, 12289, 1.23),
                               good_ntru_case(1024, 1720321, 1.05), gaussian_ntru_case(512, 12289),
                               gaussian_ntru_case(1024, 12289), largest, widest(largest),
                               widest(good_ntru_case(512, 12289, 1.14))}) {
    Rng rng = Rng::from_seed("centres");
    const Matrix<> u = sample_uniform(ntru.ring, 1, 1, rng);
    const std::string name = ntru.name();
    Real centres = ntru_tree_centre_error(ntru, u, rng);
    report(name + ", error of the tree's centres", std::sqrt(centres));
    if (ntru.is_good) {
      const Real by_slots = ntru_slot_centre_error(ntru, u, rng);
      const Real spread = ntru_spread_error(ntru);
      report(name + ", error of the slots' centres", std::sqrt(by_slots));
      report(name + ", error of their continuous noise", std::sqrt(spread));
      centres = std::max(centres, by_slots + spread);
    }

    const Real count = 2 * static_cast<Real>(ntru.ring.degree());
    const Real variance = std::pow(ntru.stddev.value(), 2) / ntru.ring.modulus().to_double();
    const Real doubles = count * (normal * variance + centres / (2 * kNarrowEta * kNarrowEta));
    const Real ripple = std::pow(count * epsilon, 2) / 2;
    const Real cost = std::pow(std::sqrt(ripple) + std::sqrt(count * rounding + doubles), 2);
    for (const auto& [part, value] : {std::pair{"doubles", doubles},
                                      {"polynomial", count * rounding},
                                      {"ripple", ripple},
                                      {"preimage", cost}})
      report(name + ", cost of the " + part, value);
    report(name + ", preimages supported", 0x1p-12L / cost);
    EXPECT_LT(doubles, ripple / 16) << name;
    EXPECT_GT(0x1p-12L / cost, 0x1p44L) << name;
  }
}

}  // namespace
}  // namespace postern::test
