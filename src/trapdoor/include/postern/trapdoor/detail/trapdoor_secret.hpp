#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "postern/lattice/detail/capped_matrix.hpp"
#include "postern/trapdoor/public_matrix.hpp"

namespace postern::detail {

// The W of A W = H G. It is [T; I], or else dense and all in `top`.
struct ShortFactor {
  CappedMatrix top;
  std::size_t identity_rows;  // 0 if W is dense.

  // W z + p, where W z is known to keep to `bound`.
  ShortMatrix multiply_add(const ShortMatrix& z, ShortMatrix p, const Integer& bound) const {
    p.add_block(0, 0, with_bound(top * z, bound));
    if (identity_rows != 0) p.add_block(top.rows(), 0, z);
    return p;
  }
  friend Matrix<> operator*(const Matrix<>& c, const ShortFactor& w) {
    Matrix<> product = c.col_range(0, w.top.rows()) * w.top.matrix();
    if (w.identity_rows != 0) product += c.col_range(w.top.rows(), w.identity_rows);
    return product;
  }
};

// An invertible H. The default is 1, and costs no product.
class TrapdoorTag {
 public:
  TrapdoorTag() = default;
  // Throws ParameterError unless H suits the parameters and has an inverse.
  TrapdoorTag(const TrapdoorParams& params, const Matrix<>& h);

  Matrix<> matrix(const TrapdoorParams& params) const {
    return pair_ ? pair_->value : Matrix<>::identity(params.ring(), params.rank());
  }
  const Matrix<>* value() const noexcept { return pair_ ? &pair_->value : nullptr; }  // Null for 1.
  Matrix<> times(Matrix<> v) const;                                                   // H v
  Matrix<> inverse_times(Matrix<> v) const;                                           // H^-1 v
  Matrix<> times_inverse(Matrix<> w) const;                                           // w H^-1

 private:
  struct Pair {
    Matrix<> value;
    Matrix<Form::ntt> inverse;
  };
  std::optional<Pair> pair_;
};

// What every sampler of one trapdoor shares. It trusts that A W = H G.
struct TrapdoorSecret {
  TrapdoorSecret(const PublicMatrix& matrix, const CappedMatrix& top, Stddev least,
                 TrapdoorTag tag = {});

  PublicMatrix a;
  ShortFactor w;
  TrapdoorTag h;
  Stddev stddev;        // The least width that hides W, or that of the top in elliptic parameters.
  PreparedMatrix head;  // The columns of A that meet the top of W.
};

}  // namespace postern::detail
