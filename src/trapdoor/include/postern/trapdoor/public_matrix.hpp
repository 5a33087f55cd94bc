#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

#include "postern/lattice/matrix.hpp"
#include "postern/support/hash.hpp"
#include "postern/trapdoor/params.hpp"

namespace postern {
namespace detail {
class LinearMap;
class ShortMultiplier;
using Seed = std::array<std::byte, 32>;
}  // namespace detail

/// The matrix that a Trapdoor opens. Key generation makes A = [I | U | G - [I | U] T], with U
/// uniform; tags, delegation and import make others. It keeps its transforms from the first product
/// on. A cheap handle, safe to share between threads.
class PublicMatrix {
 public:
  // Moving copies, so that no matrix is ever empty.
  PublicMatrix(const PublicMatrix&) = default;
  PublicMatrix& operator=(const PublicMatrix&) = default;
  ~PublicMatrix() = default;

  const TrapdoorParams& params() const noexcept;
  const Ring& ring() const noexcept { return params().ring(); }
  std::size_t rows() const noexcept { return params().rank(); }
  std::size_t cols() const noexcept;
  /// A hash of the parameters, the matrix, and its seed if it has one.
  const Fingerprint& fingerprint() const;

  /// All of A, written out.
  Matrix<> matrix() const;
  /// A x, for x with cols() rows.
  Matrix<> operator*(const ShortMatrix& x) const;

  /// Whether the parameters and the matrix are the same.
  friend bool operator==(const PublicMatrix& a, const PublicMatrix& b);

  /// @cond Internal
  // In a seeded matrix, U is expanded from the seed, and `block` is the rest.
  PublicMatrix(detail::Internal, const TrapdoorParams& params, const detail::Seed& seed,
               const Matrix<>& block);
  PublicMatrix(detail::Internal, const TrapdoorParams& params, const detail::Seed& seed,
               const ShortMatrix& trapdoor, const detail::ShortMultiplier& transformed);
  PublicMatrix(detail::Internal, const TrapdoorParams& params, Matrix<> whole);
  const std::optional<detail::Seed>& seed(detail::Internal) const noexcept;
  Matrix<> block(detail::Internal) const;
  const detail::LinearMap& whole(detail::Internal) const noexcept;
  std::shared_ptr<const detail::LinearMap> first_columns(detail::Internal, std::size_t count) const;
  /// @endcond

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace postern
