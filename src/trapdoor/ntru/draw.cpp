// Espitau et al., "Antrag: annular NTRU trapdoor generation". Gaussian f and g are far from good,
// so they are drawn in the slots, where D can be chosen:
//
//   repeat:  in each slot, take (f, g) in a uniform direction, with D uniform in an annulus
//            transform back, and round each coefficient
//   until the pair is good, f has an inverse, and Solve gives a reduced (F, G)
//
// The radii are the paper's. Its direction is not uniform.
#include <algorithm>
#include <cmath>

#include "ntru/basis.hpp"
#include "ntru/completion.hpp"
#include "ntru/projection.hpp"
#include "ntru/solve.hpp"
#include "postern/lattice/detail/ring_tables.hpp"
#include "postern/math/gaussian.hpp"
#include "postern/support/detail/declassify.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

constexpr std::size_t kMostDraws = 100'000;
// Of good pairs, each of which may cost a Solve. Even in the smallest rings about half give a key.
constexpr std::size_t kMostCandidates = 200;

// The range of D before rounding. Its roots span the middle third of those that are good.
struct Annulus {
  double low, high;
};

Annulus annulus_for(double q, double cap) {
  // A wider one would only lengthen the key, until G no longer lay within q / 2.
  constexpr double kLargestGamma = 2;
  const double gamma = std::min(cap / std::sqrt(q), kLargestGamma);
  const double middle = (gamma + 1 / gamma) / 2;
  const double reach = (gamma - 1 / gamma) / 6;
  return {q * (middle - reach) * (middle - reach), q * (middle + reach) * (middle + reach)};
}

// Rounding moves each slot's root of D by a value of variance n / 24, which is near normal from
// the degree 64 on. This spares the draws where all of them together have a chance under 2^-13.
// It decides no sample, so libm may serve.
bool is_hopeless(std::size_t degree, double q, double cap) {
  const auto n = static_cast<double>(degree);
  const double reach = (cap - q / cap) / 2;
  return degree >= 64 && std::pow(std::erf(reach / std::sqrt(n / 12)), n / 2) < 0x1p-30;
}

// The spectra of (f, g).
SlotMatrix draw_slots(std::size_t degree, Annulus annulus, Rng& rng) {
  const std::size_t slots = degree / 2;
  SlotMatrix normals({2, 1, degree});
  sample_normal(normals.all(), rng);
  Buffer<std::uint64_t> words(slots);
  rng.fill(std::as_writable_bytes(std::span(words)));
  const double unit = (annulus.high - annulus.low) * 0x1p-53;
  const auto target = [&](std::size_t slot) {
    return annulus.low + unit * static_cast<double>(static_cast<std::int64_t>(words[slot] >> 11));
  };

  // sqrt(target / D) = target / sqrt(target D).
  Buffer<double> scale = squared_length(normals);
  for (std::size_t slot = 0; slot < slots; ++slot) scale[slot] *= target(slot);
  inverse_sqrt_slots(scale);
  for (std::size_t slot = 0; slot < slots; ++slot) scale[slot] *= target(slot);

  SlotMatrix pair = SlotMatrix::zeroed(normals.shape());
  for (const std::size_t row : {0, 1})
    multiply_add_slots(pair(row), normals(row).data(), scale.data());
  return pair;
}

struct Rounded {
  ShortMatrix poly;
  std::int64_t parity;  // Of its value at 1.
};

// Spoils the spectrum. In: D <= 9 q / 4, so no coefficient is over 3 sqrt(q) / 2 before rounding.
Rounded round_coefficients(const Ring& ring, Spectrum spectrum) {
  fft_of(tables_of(ring).field()).inverse(spectrum);
  std::int64_t sum = 0;
  ShortMatrix poly = fill_coefficients(
      {1, 1, ring.degree()}, Integer(1) << ntru_coefficient_bits(ring), [&](auto out) {
        round_doubles(spectrum, Fft::inverse_scale(out.size()), out.data());
        for (const std::int64_t coefficient : out) sum += coefficient;
      });
  return {std::move(poly), sum & 1};
}

std::optional<NtruKey> key_from(const Ring& ring, ShortMatrix f, ShortMatrix g) {
  std::optional<Poly<>> h = ntru_quotient(ring, f, g);
  if (!h) return std::nullopt;
  const std::optional<ShortMatrix> big = solve_ntru(tables_of(ring).field(), f, g, ring.modulus());
  if (!big) return std::nullopt;
  auto key = complete_ntru_key(std::move(*h), std::move(f), std::move(g), big->entry(0));
  if (!std::holds_alternative<NtruKey>(key)) return std::nullopt;
  return std::get<NtruKey>(std::move(key));
}

[[noreturn]] void refuse(const Ring& ring, double cap) {
  throw ParameterError(concat("NTRU keys under the cap ", cap,
                              " are too rare to find in the ring (", ring,
                              "); choose a larger trapdoor_cap"));
}

}  // namespace

NtruKey draw_ntru_key(const Ring& ring, double cap, Rng& rng) {
  const double q = ring.modulus().to_double();
  if (is_hopeless(ring.degree(), q, cap)) refuse(ring, cap);
  const Annulus annulus = annulus_for(q, cap);
  for (std::size_t draws = 0, candidates = 0; draws < kMostDraws && candidates < kMostCandidates;
       ++draws) {
    SlotMatrix slots = draw_slots(ring.degree(), annulus, rng);
    auto [f, f_parity] = round_coefficients(ring, slots(0));
    auto [g, g_parity] = round_coefficients(ring, slots(1));
    // Both norms would be even. The draw is dropped, and the next is independent of it.
    if (declassified(f_parity | g_parity) == 0 || !is_good(f, g, ring, cap)) continue;
    ++candidates;
    if (auto key = key_from(ring, std::move(f), std::move(g))) return std::move(*key);
  }
  refuse(ring, cap);
}

}  // namespace postern::detail
