// Matrices made from the entries of others.
#pragma once

#include <cstdint>
#include <vector>

#include "postern/lattice/poly.hpp"

namespace postern {
namespace detail {

enum class Axis : std::uint8_t { beside, above };

Grid transposed(const Grid& grid);
// These refuse an empty list.
Matrix<Form::coeff> join(Axis axis, const std::vector<const Matrix<Form::coeff>*>& parts);
Matrix<Form::ntt> join(Axis axis, const std::vector<const Matrix<Form::ntt>*>& parts);
ShortMatrix join(Axis axis, const std::vector<const ShortMatrix*>& parts);

template <Form F>
const Matrix<F>* as_block(const Matrix<F>& matrix) noexcept {
  return &matrix;
}
template <Form F>
const Matrix<F>* as_block(const Poly<F>& poly) noexcept {
  return &poly.matrix();
}
inline const ShortMatrix* as_block(const ShortMatrix& matrix) noexcept { return &matrix; }

template <class T>
concept Block = requires(const T& part) { as_block(part); };

template <Block T>
auto as_blocks(const std::vector<T>& parts) {
  std::vector<decltype(as_block(parts.front()))> blocks;
  blocks.reserve(parts.size());
  for (const T& part : parts) blocks.push_back(as_block(part));
  return blocks;
}

}  // namespace detail

/// [a | b | ...], of matrices and polynomials in one ring and form, or of short matrices.
template <detail::Block... Parts>
[[nodiscard]] auto beside(const Parts&... parts) {
  return detail::join(detail::Axis::beside, std::vector{detail::as_block(parts)...});
}
template <detail::Block Part>
[[nodiscard]] auto beside(const std::vector<Part>& parts) {
  return detail::join(detail::Axis::beside, detail::as_blocks(parts));
}

/// [a; b; ...], likewise.
template <detail::Block... Parts>
[[nodiscard]] auto above(const Parts&... parts) {
  return detail::join(detail::Axis::above, std::vector{detail::as_block(parts)...});
}
template <detail::Block Part>
[[nodiscard]] auto above(const std::vector<Part>& parts) {
  return detail::join(detail::Axis::above, detail::as_blocks(parts));
}

/// Exchanges rows and columns. The entries stay as they are: this is not the adjoint.
template <Form F>
[[nodiscard]] Matrix<F> transpose(const Matrix<F>& matrix) {
  return {matrix.ring(), detail::transposed(detail::grid_of(matrix))};
}
[[nodiscard]] inline ShortMatrix transpose(const ShortMatrix& matrix) {
  return {detail::transposed(detail::grid_of(matrix)), detail::view_of(matrix).bound};
}

}  // namespace postern
