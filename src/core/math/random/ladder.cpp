#include "postern/math/detail/ladder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "postern/kernel/series.hpp"
#include "postern/math/detail/limbs.hpp"
#include "postern/math/detail/rounding_mode.hpp"
#include "postern/support/parallel.hpp"
#include "random/gaussian_kernels.hpp"
#include "random/normals.hpp"
#include "random/rounding_polynomial.hpp"

namespace postern::detail {
namespace {

// A level is at most `widest` wide. Given the sum, the part above a step has the width
// widest / 2^(shift + 1) = 2 or more, which is over eta, so the sum is Gaussian to within 2^-94.
struct Rungs {
  double widest;
  int shift;
};

constexpr Rungs rungs(Precision precision) {
  return precision == Precision::high ? Rungs{128, 5} : Rungs{0x1p16, 14};
}

// Clenshaw's rule.
double sum_chebyshev(std::span<const double> series, double x) {
  double next = 0;
  double after = 0;
  for (std::size_t i = series.size(); i-- > 1;)
    after = std::exchange(next, series[i] + 2 * x * next - after);
  return series[0] + x * next - after;
}

}  // namespace

Level::Level(double stddev) : stddev_(stddev) {
  static_assert(kRoundingPolynomial.size() == kMostTerms);
  const double t = kEta * kEta / (stddev * stddev);
  for (std::size_t i = 0; i < kMostTerms; ++i)
    terms_[i] = t * t * sum_chebyshev(kRoundingPolynomial[i], 2 * t - 1);
  // The wider the level, the fewer powers reach a double's last place.
  for (double error = 0; count_ > 2; count_ -= 2) {
    std::array shorter = terms_;
    error += drop_top_term({shorter.data(), count_}, kLargestNormal * kLargestNormal);
    error += drop_top_term({shorter.data(), count_ - 1}, kLargestNormal * kLargestNormal);
    if (error > 0x1p-53) break;
    terms_ = shorter;
  }
  const double linear = std::sqrt(stddev * stddev - 1.0 / 12);
  for (double& term : terms_) term *= linear;
  terms_[0] += linear;
}

void Level::draw(std::span<double> noise, Precision precision, Rng& rng) const {
  draw_normals(noise, terms(), precision, rng);
}

Ladder::Ladder(Stddev stddev, Precision precision, std::size_t exponent)
    : stddev_(stddev.value()), precision_(precision) {
  const auto [widest, most] = rungs(precision);
  double rest = stddev_;
  for (; rest > widest; ++steps_) {
    // Past 2^64 a step takes under half a last place from the square, which might overflow.
    if (rest < 0x1p64) rest = std::sqrt(rest * rest - widest * widest / 4);
    const int bits = std::min(most, std::ilogb(rest / (widest / 4)));
    const std::size_t from_exponent = std::min<std::size_t>(exponent, bits);
    exponent -= from_exponent;
    rest = std::ldexp(rest, static_cast<int>(from_exponent) - bits);
    top_shift_ += bits;
  }
  if (steps_ != 0) step_ = Level(widest / 2);
  if (rest >= kEta) top_ = Level(rest);
}

std::size_t Ladder::shift(std::size_t index) const noexcept {
  return index < steps_ ? index * rungs(precision_).shift : top_shift_;
}

void Ladder::sample(const double* centres, LimbSpan out, Rng& rng) const {
  const std::size_t most = std::min(out.size, kNormalBatch);
  const bool in_place = out.limbs == 1 && (centres == nullptr || stddev_ <= kAnyCentreFrom);
  Buffer<double> scratch(in_place ? most : 2 * most);
  Buffer<std::int64_t> integers(in_place && steps_ == 0 ? 0 : most);
  const auto draw = [&](std::size_t index, const double* around, std::span<std::int64_t> to) {
    const std::span noise = scratch.subspan(0, to.size());
    if (stddev_ < kEta) {
      require_rounding_to_nearest();  // A level checks that itself.
      rng.fill(std::as_writable_bytes(noise));
      return sample_by_weights(to, around, stddev_, noise.data());
    }
    level(index).draw(noise, precision_, rng);
    round_with_noise(to, around, noise.data());
  };

  for (std::size_t first = 0; first < out.size; first += most) {
    const LimbSpan batch = out.subspan(first, std::min(most, out.size - first));
    const double* around = centres != nullptr ? centres + first : nullptr;
    if (in_place) {
      draw(0, around, {batch.data, batch.size});
    } else {
      set_zero(batch);
      if (around != nullptr) {
        std::copy_n(around, batch.size, &scratch[most]);
        move_integer_parts(&scratch[most], batch);
        around = &scratch[most];
      }
    }
    for (std::size_t index = in_place ? 1 : 0; index <= steps_; ++index) {
      draw(index, index == 0 ? around : nullptr, integers.subspan(0, batch.size));
      add_shifted(batch, integers.data(), shift(index));
    }
  }
}

void Ladder::fill(LimbSpan out, Rng& rng) const {
  // Each piece has its own stream, so this is part of seeded output.
  constexpr std::size_t kPiece = 4096;
  const ChildStreams streams(rng);
  parallel_pieces(out.size, kPiece, Work{2.0 * static_cast<double>(out.size * levels())},
                  [&](std::size_t first, std::size_t count) {
                    Rng stream = streams[first];
                    sample(nullptr, out.subspan(first, count), stream);
                  });
}

}  // namespace postern::detail
