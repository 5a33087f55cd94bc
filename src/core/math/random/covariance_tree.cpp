// Steps are named as in postern/trapdoor/reference/sample_pz.hpp.
#include "postern/math/detail/covariance_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "transforms/halves.hpp"

namespace postern::detail {
namespace {

using Slots = Buffer<double>;  // A spectrum, or those of all the nodes of one depth.

Slots product(const Slots& a, const Slots& b) {
  Slots result = Slots::zeroed(a.size());
  multiply_add_slots(result, a.data(), b.data());
  return result;
}

Slots scaled(double scale, const Slots& a) {
  Slots result = Slots::zeroed(a.size());
  add_scaled(result, a.data(), scale);
  return result;
}

Slots adjoint(Slots a) {
  for (double& imaginary : a.subspan(a.size() / 2, a.size() / 2)) imaginary = -imaginary;
  return a;
}

Slots inverse(const Slots& a) {
  const Slots conjugate = adjoint(a);
  Slots inverse_magnitude = product(a, conjugate);
  inverse_sqrt_slots(inverse_magnitude);
  return product(product(conjugate, inverse_magnitude), inverse_magnitude);
}

// The spectra f0 and f1 of each node's f = f0(X^2) + X f1(X^2).
std::array<Slots, 2> split_nodes(const Fft& fft, const Slots& f, std::size_t degree) {
  std::array halves = {Slots(f.size() / 2), Slots(f.size() / 2)};
  Slots node(2 * degree);
  const std::size_t slots = degree / 2;
  for (std::size_t first = 0; first < f.size() / 2; first += slots) {
    for (std::size_t part = 0; part < 2; ++part)
      std::copy_n(&f[part * f.size() / 2 + first], slots, &node[part * slots]);
    split_slots(slots / 2, fft.twiddles(), node.data(), &node[degree], &node[degree + slots]);
    for (std::size_t i = 0; i < 4; ++i)
      std::copy_n(&node[degree + i * slots / 2], slots / 2,
                  &halves[i / 2][i % 2 * f.size() / 4 + first / 2]);
  }
  return halves;
}

// One pass over a tree.
template <Leaves Kind>
struct Walk {
  // Subtrees from this degree down are straight code, since their loops would be too short to pay.
  static constexpr std::size_t kUnrolled = 16;

  // A subtree, whose sample lies at out[0], out[stride], and so on.
  struct Node {
    const double* coupling;  // Its real parts; the imaginary ones lie level_size / 2 further on.
    const double* noise;
    std::size_t first;  // Of its slots, among those of its depth.
    double* out;
    std::size_t stride;
  };

  void descend(std::size_t degree, const Node& node, double* centre, double* scratch) const {
    if (degree == kUnrolled) return unrolled<kUnrolled>(node, centre);
    if (degree == 2) return unrolled<2>(node, centre);
    sample_halves(degree, node, centre, scratch, [&](const Node& child, double* half) {
      descend(degree / 2, child, half, scratch + degree);
    });
  }

  template <std::size_t Degree>
  [[gnu::always_inline]] void unrolled(const Node& node, double* centre) const {
    if constexpr (Degree == 2) {  // Its covariance is a real number, so nothing couples the halves.
      leaf(centre[1], node.noise[0], node.out[node.stride]);
      leaf(centre[0], node.noise[1], node.out[0]);
    } else {
      std::array<double, Degree> halves;  // NOLINT(*-member-init): local, to stay in registers.
      sample_halves(Degree, node, centre, halves.data(),
                    [&](const Node& child, double* half)
                        __attribute__((always_inline)) { unrolled<Degree / 2>(child, half); });
    }
  }

  // The centres of SampleF_Z and its Sample2_Z: the odd half is q1, and the even half q0.
  template <class SampleHalf>
  [[gnu::always_inline]] void sample_halves(std::size_t degree, const Node& node, double* centre,
                                            double* scratch, const SampleHalf& sample_half) const {
    const std::size_t half = degree / 2;
    double* even = scratch;
    double* odd = scratch + half;
    const double* below = node.coupling + level_size;
    split_slots(half / 2, twiddles, centre, even, odd);
    sample_half({below, node.noise, node.first, node.out + node.stride, 2 * node.stride}, odd);
    // Both the centre of the even half and its result move by this.
    double* pull = centre;
    const double* coupling_re = node.coupling + node.first;
    const double* coupling_im = coupling_re + level_size / 2;
    for (std::size_t re = 0, im = half / 2; im < half; ++re, ++im) {
      const double real = coupling_re[re] * odd[re] - coupling_im[re] * odd[im];
      const double imaginary = coupling_re[re] * odd[im] + coupling_im[re] * odd[re];
      even[re] += pull[re] = real;
      even[im] += pull[im] = imaginary;
    }
    sample_half({below, node.noise + half, node.first + half / 4, node.out, 2 * node.stride}, even);
    for (std::size_t i = 0; i < half; ++i) even[i] += pull[i];
    merge_slots(half / 2, twiddles, even, odd, centre);
  }

  // SampleF_Z at dim(f) = 1, which is SampleZ.
  static void leaf(double& centre, double noise, double& out) {
    constexpr double kRounder = 0x1.8p52;  // A sum with this has no fraction.
    const double sample =
        Kind == Leaves::rounded ? (centre + noise + kRounder) - kRounder : centre + noise;
    centre = sample - centre;
    out = sample;
  }

  void run(const double* couplings, Spectrum centre, const double* noise, double* sample) const {
    if (centre.size() == 1) return leaf(centre[0], *noise, *sample);
    Buffer<double> scratch(2 * centre.size());
    descend(centre.size(), {couplings, noise, 0, sample, 1}, centre.data(), scratch.data());
  }

  FftTwiddles twiddles;
  std::size_t level_size;
};

}  // namespace

// The covariances of SampleF_Z. Its Sample2_Z has a = d = f0 and b = f1*, so the coupling is
// b d^-1, and the children are d and a - b d^-1 b*.
CovarianceTree::CovarianceTree(const Fft& fft, ConstSpectrum covariance)
    : couplings_(covariance.size() / 2 *
                 std::countr_zero(std::max<std::size_t>(covariance.size() / 2, 1))),
      variances_(covariance.size()) {
  const std::size_t n = covariance.size();
  Slots f(n);
  std::ranges::copy(covariance, f.begin());
  double* next = couplings_.data();
  for (std::size_t degree = n; degree > 2; degree /= 2) {
    // The halves have the covariance [[f0, f1*], [f1, f0]].
    const auto [f0, f1] = split_nodes(fft, f, degree);
    // An inverse squares its operand, which the quarter keeps finite at the largest width.
    const Slots coupling = product(adjoint(scaled(0.25, f1)), inverse(scaled(0.25, f0)));
    next = std::ranges::copy(coupling, next).out;
    Slots complement = f0;
    add_scaled(complement, product(coupling, f1).data(), -1);
    const std::size_t slots = degree / 4;
    for (std::size_t first = 0; first < n / 2; first += slots) {
      std::copy_n(&f0[first], slots, &f[2 * first]);
      std::copy_n(&complement[first], slots, &f[2 * first + slots]);
    }
  }
  for (std::size_t i = 0; i < n; ++i) variances_[i] = f[i / 2];
}

void CovarianceTree::walk(const Fft& fft, Spectrum centre, const double* noise, Leaves leaves,
                          double* sample) const {
  const std::size_t level_size = centre.size() / 2;
  if (leaves == Leaves::rounded) {
    Walk<Leaves::rounded>{fft.twiddles(), level_size}.run(couplings_.data(), centre, noise, sample);
  } else {
    Walk<Leaves::continuous>{fft.twiddles(), level_size}.run(couplings_.data(), centre, noise,
                                                             sample);
  }
}

}  // namespace postern::detail
