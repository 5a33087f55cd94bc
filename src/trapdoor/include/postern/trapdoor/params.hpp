#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "postern/lattice/ring.hpp"
#include "postern/support/detail/handle.hpp"
#include "postern/trapdoor/gadget.hpp"

namespace postern {

inline constexpr std::size_t kMaxRank = 4096;

/// Why the public matrix looks uniform.
enum class Construction : std::uint8_t {
  computational,  ///< By (Ring-)LWE. The trapdoor has 2 d rows.
  /// By leftover hashing at degree 1, with a trapdoor of d (log q + 1) + 300 rows of -1, 0 and 1;
  /// otherwise by ring regularity, with d log q rows of a width near 2 n.
  statistical,
};

/// The kind of secret that opens a public matrix. docs/choosing.md compares them.
enum class TrapdoorFamily : std::uint8_t {
  gadget,  ///< A short W with A W = G. Only these have tags, delegation and inversion.
  /// A short basis for A = [1, h]. It has the smallest keys and preimages. It takes a degree from 2
  /// to 2048 and one prime q with 4 n < q < 2^40, and of the other fields only the cap.
  ntru,
};

/// Trapdoor parameters, unchecked. Fill them in by field name; the first four are a RingSpec's.
struct TrapdoorSpec {
  std::size_t degree = 0;
  std::size_t modulus_bits = 0;
  std::size_t prime_count = 1;
  std::vector<Integer> moduli{};
  Integer base = 2;
  /// d, the rows of the public matrix.
  std::size_t rank = 1;
  /// l, the low digits of the gadget that an approximate trapdoor leaves out.
  std::size_t dropped_digits = 0;
  Construction construction = Construction::computational;
  /// t, the width of the trapdoor's coefficients: eta, or what a statistical construction needs.
  std::optional<Stddev> trapdoor_stddev{};
  /// S, the cap on the trapdoor's largest singular value. By default about nine draws in ten pass.
  /// For NTRU it is gamma sqrt(q), and caps the Gram-Schmidt norms of the basis in every slot.
  std::optional<double> trapdoor_cap{};
  TrapdoorFamily family = TrapdoorFamily::gadget;
  /// Gives the bottom of every preimage a narrow width of its own. With dropped digits it makes a
  /// truncated gadget, which unlike an approximate trapdoor takes chosen targets and tags.
  bool elliptic = false;
  /// That width, by default about 1.5 alpha. Setting it implies `elliptic`.
  std::optional<Stddev> bottom_stddev{};
  /// w, for a truncated gadget: the largest singular value that a tag may have. The sum of the
  /// magnitudes of its coefficients always does. The default is 1.
  std::optional<double> tag_bound{};
};

namespace detail {

inline constexpr std::size_t kMaxNtruDegree = 2048;

struct EllipticWidths {
  Stddev bottom_stddev;
  double tag_bound = 1;
  double error_stddev = 0;  // Of a truncated gadget.

  friend bool operator==(const EllipticWidths&, const EllipticWidths&) = default;
};

// What files store, so that a better formula never changes the meaning of an old key.
struct DecidedWidths {
  std::size_t trapdoor_rows;
  Stddev trapdoor_stddev;
  double trapdoor_cap;
  Stddev stddev;
  Integer squared_norm_bound;
  std::optional<EllipticWidths> elliptic{};

  friend bool operator==(const DecidedWidths&, const DecidedWidths&) = default;
};

}  // namespace detail

/// Checked, constant parameters, which travel with every key. A cheap handle.
/// docs/parameters.md has the formulas.
class TrapdoorParams {
 public:
  explicit TrapdoorParams(const TrapdoorSpec& spec);
  /// One of names(). Letter case does not matter, and _ may stand for -.
  static TrapdoorParams named(std::string_view name);
  static std::vector<std::string> names();

  /// The named set that these equal, or "gpv".
  std::string name() const;
  TrapdoorFamily family() const noexcept;
  const Ring& ring() const noexcept;
  const Gadget& gadget() const;    ///< Throws ParameterError for NTRU, which has none.
  Matrix<> gadget_matrix() const;  ///< The G of A W = H G: d rows, without the dropped digits.
  std::size_t rank() const noexcept;
  std::size_t dropped_digits() const noexcept;
  Construction construction() const noexcept;
  /// The trapdoor's shape: by default 2 d rows, and d (k - l) columns. An NTRU basis has 2 rows,
  /// and no columns of a gadget.
  std::size_t trapdoor_rows() const noexcept { return widths().trapdoor_rows; }
  std::size_t trapdoor_cols() const noexcept;
  /// m, the length of a preimage.
  std::size_t cols() const noexcept { return trapdoor_rows() + trapdoor_cols(); }
  Stddev trapdoor_stddev() const noexcept { return widths().trapdoor_stddev; }
  double trapdoor_cap() const noexcept { return widths().trapdoor_cap; }
  /// s, the default and the least width of a preimage, or s_t, that of an elliptic one's top.
  Stddev stddev() const noexcept { return widths().stddev; }
  bool is_elliptic() const noexcept { return widths().elliptic.has_value(); }
  /// s_b, the width of the last trapdoor_cols() polynomials. It is s unless the set is elliptic.
  Stddev bottom_stddev() const noexcept { return elliptic().bottom_stddev; }
  /// w. It limits only the tags of a truncated gadget.
  double tag_bound() const noexcept { return elliptic().tag_bound; }
  /// e, the width that dropped digits add to the first d polynomials; 0 for an exact trapdoor.
  double error_stddev() const;
  /// B, which is 1.1 times the expected length of a preimage. Nearly every one meets it once n m
  /// is in the hundreds. NTRU has 1.03 times, which nine in ten meet at n = 512.
  double norm_bound() const;
  const Integer& squared_norm_bound() const noexcept { return widths().squared_norm_bound; }

  friend bool operator==(const TrapdoorParams& a, const TrapdoorParams& b);

  /// @cond Internal
  TrapdoorParams(detail::Internal, const TrapdoorSpec& spec,
                 const std::optional<detail::DecidedWidths>& widths);
  // The same, but a named set is recognised before any work, and keeps its tables.
  static TrapdoorParams stored(detail::Internal, const TrapdoorSpec& spec,
                               detail::DecidedWidths widths);
  /// @endcond

 private:
  const detail::DecidedWidths& widths() const noexcept;
  detail::EllipticWidths elliptic() const noexcept {
    return widths().elliptic.value_or(detail::EllipticWidths{stddev()});
  }

  struct State;
  detail::Handle<State> state_;
};

namespace detail {

inline Shape trapdoor_shape(const TrapdoorParams& params) {
  return {params.trapdoor_rows(), params.trapdoor_cols(), params.ring().degree()};
}
// In the ring, with one row for each of the rank. `role` names the matrix in the error.
void require_rows(const TrapdoorParams& params, const Matrix<>& matrix, std::string_view role);

inline bool is_ntru(const TrapdoorParams& params) noexcept {
  return params.family() == TrapdoorFamily::ntru;
}
// Whether they are falcon-512 or falcon-1024.
bool is_falcon(const TrapdoorParams& params);
inline bool is_truncated(const TrapdoorParams& params) noexcept {
  return params.dropped_digits() != 0 && params.is_elliptic();
}
inline bool is_approximate(const TrapdoorParams& params) noexcept {
  return params.dropped_digits() != 0 && !params.is_elliptic();
}
// Each throws ParameterError, and names a kind of trapdoor that does serve the operation.
void require_gadget(const TrapdoorParams& params, std::string_view operation);
void require_any_target(const TrapdoorParams& params, std::string_view operation);
void require_exact(const TrapdoorParams& params, std::string_view operation);  // A whole gadget.
void require_one_width(const TrapdoorParams& params, std::string_view operation);  // And spherical.

// Stored digests rest on this.
void absorb_params(Shake256& hash, const TrapdoorParams& params);
// What a key is drawn from, so that one seed gives unrelated keys of other kinds or parameters.
Rng key_stream(std::string_view kind, const TrapdoorParams& params, Rng& rng);

}  // namespace detail

}  // namespace postern
