#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "postern/lattice/prepared_matrix.hpp"
#include "postern/support/hash.hpp"
#include "postern/trapdoor/params.hpp"

namespace postern {
namespace detail {
using Seed = std::array<std::byte, 32>;
}  // namespace detail

/// The matrix that a Trapdoor opens, with its parameters. Key generation makes
/// A = [I | U | G - [I | U] T], with U uniform, or for NTRU A = [1, h]; tags, delegation and import
/// make others. It serves wherever a Matrix does. A cheap handle, safe to share between threads.
class PublicMatrix : public PreparedMatrix {
 public:
  const TrapdoorParams& params() const noexcept;
  /// A hash of the parameters, the matrix, and its seed if it has one.
  const Fingerprint& fingerprint() const;

  /// Whether the parameters and the matrix are the same.
  friend bool operator==(const PublicMatrix& a, const PublicMatrix& b);

  /// @cond Internal
  // [I | rest], where `rest` starts with the U that the seed expands to. NTRU has no seed.
  PublicMatrix(detail::Internal, const TrapdoorParams& params,
               const std::optional<detail::Seed>& seed, Matrix<> rest);
  PublicMatrix(detail::Internal, const TrapdoorParams& params, Matrix<> whole);
  const std::optional<detail::Seed>& seed(detail::Internal) const noexcept;
  /// @endcond

 private:
  struct State;
  detail::Handle<State> state_;
};

namespace detail {
// Whether it has the form that key generation gives.
inline bool is_key_matrix(const PublicMatrix& matrix) noexcept {
  return matrix.seed(kInternal) || is_ntru(matrix.params());
}
// U, which has the rows of A and one column for each row of T after the first d.
Matrix<> expand_seed(const TrapdoorParams& params, const Seed& seed);
}  // namespace detail

}  // namespace postern
