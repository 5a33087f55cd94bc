#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "postern/lattice/matrix.hpp"
#include "postern/support/hash.hpp"
#include "postern/trapdoor/params.hpp"

namespace postern {
namespace detail {
class RingMultiplier;
using Seed = std::array<std::byte, 32>;
}  // namespace detail

/// A = [I | U | G - (U R + E)], with U uniform, for the trapdoor T = [E; R]. It keeps its
/// transforms from the first product on. A cheap handle, safe to share between threads.
class PublicMatrix {
 public:
  // Moving copies, so that no matrix is ever empty.
  PublicMatrix(const PublicMatrix&) = default;
  PublicMatrix& operator=(const PublicMatrix&) = default;
  ~PublicMatrix() = default;

  const TrapdoorParams& params() const noexcept;
  const Ring& ring() const noexcept { return params().ring(); }
  std::size_t rows() const noexcept { return params().rank(); }
  std::size_t cols() const noexcept { return params().columns(); }

  /// All of A, written out.
  Matrix<> matrix() const;
  /// A x, for x with cols() rows.
  Matrix<> operator*(const ShortMatrix& x) const;

  friend bool operator==(const PublicMatrix& a, const PublicMatrix& b) {
    return a.digest() == b.digest();
  }

  // Not public. U is expanded from the seed, and `block` is G - (U R + E).
  PublicMatrix(const TrapdoorParams& params, const detail::Seed& seed, const Matrix<>& block);
  PublicMatrix(const TrapdoorParams& params, const detail::Seed& seed, const ShortMatrix& trapdoor);
  const detail::Seed& seed() const noexcept;
  Matrix<> block() const;
  const detail::Digest& digest() const;                    // Of the parameters and the matrix.
  const detail::RingMultiplier& uniform() const noexcept;  // U.
  const detail::RingMultiplier& tail() const noexcept;     // A without its identity block.

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace postern
