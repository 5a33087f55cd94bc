// Columns (f, g) and (F, G) in the FFT's slots, where D and L are computed.
// Timing: no branch, address, root or division follows a value.
#pragma once

#include <cstddef>

#include "postern/lattice/detail/slot_matrix.hpp"
#include "postern/lattice/field.hpp"
#include "postern/lattice/short_matrix.hpp"

namespace postern::detail {

inline constexpr std::size_t kLeadingBits = 50;  // The most that go from a coefficient to a double.

// The spectra of column / 2^shift. In: that has at most kLeadingBits.
SlotMatrix column_slots(const Field& field, const ShortMatrix& column, std::size_t shift = 0);

// The spectrum of D = f f* + g g*, for the spectra of (f, g).
Buffer<double> squared_length(const SlotMatrix& column);

// Takes (F, G) to L = (F f* + G g*) / D, the multiple of (f, g) that is nearest to it.
class Projection {
 public:
  // In: the field's degree is no less than the column's, which is 2 or more.
  Projection(const Field& field, const SlotMatrix& onto);

  bool exists() const noexcept { return exists_; }  // Whether D > 0 in every slot.
  Buffer<double> coefficients(const SlotMatrix& column) const;

 private:
  Field field_;
  SlotMatrix dual_;  // (f, g) / D, times the scale of the inverse FFT.
  bool exists_;
};

}  // namespace postern::detail
