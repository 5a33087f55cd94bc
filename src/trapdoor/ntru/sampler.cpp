// Klein's algorithm over the ring, on the basis b0 = (g, -f), b1 = (G, -F). With a tree for each of
// its two steps it is the sampler of Ducas and Prest, "Fast Fourier Orthogonalization", and with
// slots the hybrid sampler of Espitau et al., "Mitaka".
//
//   D = f f* + g g*      L = (F f* + G g*) / D
//   (t0, t1) = (-u F, u f) / q                   so that t0 b0 + t1 b1 = (u, 0)
//   z1 <- Ring(s^2 D / q^2, t1)
//   z0 <- Ring(s^2 / D, c0)                      for c0 = t0 - (z1 - t1) L
//   x = (t0 - z0) b0 + (t1 - z1) b1 = -(z0 - c0) b0 - (z1 - t1) (b1 - L b0)
//
// Ring(V, c) is the discrete Gaussian over the ring, with covariance V and centre c. Only the
// fractions of t0 and t1 matter, so their products are taken exactly, modulo q. No double is then
// much larger than x, and the precision does not fall as q grows.
#include "ntru/sampler.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "ntru/projection.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/detail/long_coefficients.hpp"
#include "postern/lattice/detail/ring_tables.hpp"
#include "postern/lattice/detail/slot_matrix.hpp"
#include "postern/lattice/prepared_matrix.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/math/detail/covariance_tree.hpp"
#include "postern/math/detail/narrow_rounding.hpp"
#include "postern/math/gaussian.hpp"
#include "postern/support/detail/declassify.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

// The variance that the rounding brings. The hair less admits a key that lies right on its cap.
constexpr double kRounded = kNarrowEta * kNarrowEta * (1 - 0x1p-44);

// The most that b0 and b1 - L b0 may measure, over sqrt(q). Good keys and Falcon's are near 1.
constexpr double kLongestBasis = 8;

const double* slots_of(const FieldElement& element) { return element.spectrum(kInternal).data(); }

// Both methods draw Ring(V, c) by rounding at eta0, after a continuous noise of the variance that
// is left. They have these members, of which the first gives nothing if none is left:
//
//   make(V)
//   add_spread(normals, noise)        adds that continuous noise, and spoils the normal values
//   offset(centre, noise)             from the coefficients of c to the spectrum of z - c

// Peikert's: the noise is shaped slot by slot, and all coefficients are rounded at once.
class BySlots {
 public:
  static std::optional<BySlots> make(const FieldElement& covariance) {
    const Field& field = covariance.field();
    SlotMatrix variances({1, 1, field.degree()});
    std::ranges::copy(covariance.spectrum(kInternal), variances(0).begin());
    const std::optional<SlotMatrix> root = variances.cholesky_of_difference(-kRounded, -1);
    if (!root) return std::nullopt;
    // The FFT of standard normal coefficients is itself normal, of variance n/2 in each part.
    const double scale = std::sqrt(Fft::inverse_scale(field.degree()));
    return BySlots(scale * FieldElement(kInternal, field, (*root)(0)));
  }

  void add_spread(std::span<double> normals, std::span<double> noise) const {
    fft_of(widths_.field()).inverse_of_product(slots_of(widths_), normals.data(), normals);
    add_scaled(noise, normals.data(), 1);
  }

  void offset(std::span<double> centre, const double* noise) const {
    to_rounding_offsets(centre, noise);
    fft_of(widths_.field()).forward(centre);
  }

 private:
  explicit BySlots(FieldElement widths) : widths_(std::move(widths)) {}

  FieldElement widths_;
};

// SampleF: one coefficient at a time, each given those before it.
class ByTree {
 public:
  static std::optional<ByTree> make(const FieldElement& covariance) {
    const Field& field = covariance.field();
    CovarianceTree tree(fft_of(field), covariance.spectrum(kInternal));
    const std::size_t n = field.degree();
    Buffer<double> widths(n);
    std::ranges::transform(tree.variances(), widths.begin(),
                           [](double variance) { return variance - kRounded; });
    Buffer<double> inverses(2 * n);
    std::ranges::copy(widths, inverses.begin());
    // A basis that fails is refused, and one that is kept always passes.
    if (!declassified(inverse_sqrt_slots(inverses))) return std::nullopt;
    for (std::size_t i = 0; i < n; ++i) widths[i] *= inverses[i];
    return ByTree(field, std::move(tree), std::move(widths));
  }

  void add_spread(std::span<const double> normals, std::span<double> noise) const {
    for (std::size_t i = 0; i < noise.size(); ++i) noise[i] += widths_[i] * normals[i];
  }

  void offset(std::span<double> centre, const double* noise) const {
    Buffer<double> sample(centre.size());
    fft_of(field_).forward(centre);
    tree_.walk(fft_of(field_), centre, noise, Leaves::rounded, sample.data());
  }

 private:
  ByTree(const Field& field, CovarianceTree tree, Buffer<double> widths)
      : field_(field), tree_(std::move(tree)), widths_(std::move(widths)) {}

  Field field_;
  CovarianceTree tree_;
  Buffer<double> widths_;
};

FieldElement in_field(const Field& field, const ShortMatrix& poly) {
  return {kInternal, field, column_slots(field, poly)(0)};
}

// In: a positive real in every slot.
FieldElement reciprocal(const FieldElement& a) {
  Buffer<double> slots(a.field().degree());
  std::ranges::copy(a.spectrum(kInternal), slots.begin());
  inverse_sqrt_slots(slots);
  const FieldElement inverse_root(kInternal, a.field(), slots);
  return inverse_root * inverse_root;
}

// Gram and Schmidt's process, in the slots.
struct Orthogonalised {
  Orthogonalised(const Field& field, const NtruBasis& basis)
      : f(in_field(field, basis.f)),
        g(in_field(field, basis.g)),
        big_f(in_field(field, basis.big_f)),
        big_g(in_field(field, basis.big_g)),
        d(f * f.adjoint() + g * g.adjoint()),
        inverse_d(reciprocal(d)),
        l((big_f * f.adjoint() + big_g * g.adjoint()) * inverse_d) {}

  FieldElement f, g, big_f, big_g, d, inverse_d, l;
};

template <class Method>
class TwoStepSampler final : public NtruSampler {
 public:
  // The inverse FFT's scale and the signs are taken into the constants.
  TwoStepSampler(const Ring& ring, const NtruBasis& basis, const Orthogonalised& slots,
                 std::array<Method, 2> steps, Stddev stddev, Precision precision)
      : numerators_(Matrix<>(ring, above(-basis.big_f, basis.f))),
        inverse_q_(1 / ring.modulus().to_double()),
        minus_l_(-Fft::inverse_scale(ring.degree()) * slots.l),
        to_x_{{{-1 * slots.g, slots.l * slots.g - slots.big_g},
               {slots.f, slots.big_f - slots.l * slots.f}}},
        steps_(std::move(steps)),
        bound_(gaussian_bound(stddev)),
        precision_(precision) {}

  Buffer<double> draw_noise(Rng& stream) const override {
    const std::size_t n = degree();
    Buffer<double> noise(2 * n);
    sample_normal(noise, stream, precision_);
    apply_narrow_polynomial(noise);
    Buffer<double> normals(2 * n);
    sample_normal(normals, stream, precision_);
    for (std::size_t i = 0; i < 2; ++i)
      steps_[i].add_spread(normals.subspan(i * n, n), noise.subspan(i * n, n));
    return noise;
  }

  ShortMatrix preimage(const Matrix<>& u, Buffer<double> noise) const override {
    const std::size_t n = degree();
    require_same_shape(shape_of(u), {1, 1, n});
    require_coefficient_count({2, 1, n}, noise.size());
    const Fft& fft = fft_of(minus_l_.field());
    Buffer<double> scratch(4 * n);
    const std::span q_t = scratch.subspan(0, 2 * n);
    const std::array offsets = {scratch.subspan(2 * n, n), scratch.subspan(3 * n, n)};

    leading_bits((numerators_ * u).centred(), 0, q_t);
    std::ranges::fill(offsets[1], 0.0);
    add_scaled(offsets[1], &q_t[n], inverse_q_);
    steps_[1].offset(offsets[1], &noise[n]);  // z1 - t1

    fft.inverse_of_product(offsets[1].data(), slots_of(minus_l_), offsets[0]);
    add_scaled(offsets[0], q_t.data(), inverse_q_);
    steps_[0].offset(offsets[0], noise.data());  // z0 - c0

    return fill_coefficients({2, 1, n}, bound_, [&](std::span<std::int64_t> x) {
      const std::span sum = q_t.first(n);
      for (std::size_t row = 0; row < 2; ++row) {
        std::ranges::fill(sum, 0.0);
        for (std::size_t i = 0; i < 2; ++i)
          multiply_add_slots(sum, slots_of(to_x_[row][i]), offsets[i].data());
        fft.inverse(sum);
        round_doubles(sum, Fft::inverse_scale(n), &x[row * n]);
      }
    });
  }

 private:
  std::size_t degree() const noexcept { return minus_l_.field().degree(); }

  PreparedMatrix numerators_;  // [-F; f]
  double inverse_q_;
  FieldElement minus_l_;
  std::array<std::array<FieldElement, 2>, 2> to_x_;  // Its columns are -b0 and L b0 - b1.
  std::array<Method, 2> steps_;                      // For z0 and z1.
  Integer bound_;
  Precision precision_;
};

// The mean of a's slots is the constant term, which for a squared length is that of the vector.
bool mean_exceeds(const FieldElement& a, double limit) {
  const ConstSpectrum reals = a.spectrum(kInternal).first(a.field().degree() / 2);
  return std::signbit(limit * static_cast<double>(reals.size()) -
                      std::accumulate(reals.begin(), reals.end(), 0.0));
}

void require_short(const Orthogonalised& slots, double q) {
  constexpr double kLimit = kLongestBasis * kLongestBasis;
  const int long_vectors = static_cast<int>(mean_exceeds(slots.d, kLimit * q)) +
                           static_cast<int>(mean_exceeds(slots.inverse_d, kLimit / q));
  if (declassified(long_vectors != 0))  // The refusal shows it.
    throw ParameterError(concat("this NTRU basis has a Gram-Schmidt vector longer than ",
                                kLongestBasis, " sqrt(q) = ", kLongestBasis * std::sqrt(q),
                                ", which doubles cannot serve; generate another key"));
}

template <class Method>
std::unique_ptr<const NtruSampler> make_sampler(const Ring& ring, const NtruBasis& basis,
                                                Stddev stddev, Precision precision) {
  const double q = ring.modulus().to_double();
  const double s = stddev.value();
  if (s > widest_ntru_stddev(ring))
    throw ParameterError(concat("standard deviation ", s,
                                " is too wide for an NTRU trapdoor with q = ", ring.modulus(),
                                "; choose at most ", std::floor(widest_ntru_stddev(ring))));
  const Orthogonalised slots(tables_of(ring).field(), basis);
  std::optional step0 = Method::make(s * s * slots.inverse_d);
  std::optional step1 = Method::make(s * s / (q * q) * slots.d);
  if (!step0 || !step1) return nullptr;
  require_short(slots, q);
  return std::make_unique<const TwoStepSampler<Method>>(
      ring, basis, slots, std::array{std::move(*step0), std::move(*step1)}, stddev, precision);
}

}  // namespace

// The errors of the centres grow as s / sqrt(q). Up to here they cost less than the rounding does.
double widest_ntru_stddev(const Ring& ring) {
  return 0x1p10 * std::sqrt(ring.modulus().to_double());
}

std::unique_ptr<const NtruSampler> make_ntru_slot_sampler(const Ring& ring, const NtruBasis& basis,
                                                          Stddev stddev, Precision precision) {
  return make_sampler<BySlots>(ring, basis, stddev, precision);
}

std::unique_ptr<const NtruSampler> make_ntru_tree_sampler(const Ring& ring, const NtruBasis& basis,
                                                          Stddev stddev, Precision precision) {
  return make_sampler<ByTree>(ring, basis, stddev, precision);
}

}  // namespace postern::detail
