#pragma once

#include <cstddef>
#include <optional>

#include "postern/trapdoor/params.hpp"

namespace postern::detail {

// The G of some parameters. Where they drop digits, it lacks the lowest of each g
// (Chen, Genise and Mukherjee). A view, which the parameters must outlive.
class TruncatedGadget {
 public:
  explicit TruncatedGadget(const TrapdoorParams& params)
      : whole_(&params.gadget()), dropped_(params.dropped_digits()) {}

  // SampleG of a column, which is G kept + low.
  struct Digits {
    ShortMatrix kept;
    std::optional<ShortMatrix> low;  // z_0 + b z_1 + ... over the dropped digits, if there are any.
  };
  Digits sample_preimage(const Matrix<>& column, Rng& rng, GadgetMethod method,
                         Precision precision) const;
  Matrix<> operator*(const ShortMatrix& z) const;
  Matrix<> after(const Matrix<>& h) const;  // H G
  // matrix + [0 | G], without writing G out.
  Matrix<> added_to(Matrix<> matrix) const;

 private:
  const Gadget* whole_;
  std::size_t dropped_;
};

}  // namespace postern::detail
