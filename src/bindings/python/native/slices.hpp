// a[i, j], a[rows, cols], and assignment to them.
#pragma once

#include "bindings.hpp"

namespace postern::python {

// The rows or the columns that an index or a slice picks.
struct Picked {
  std::size_t first, count;
  Py_ssize_t step;

  std::size_t operator[](std::size_t i) const noexcept { return first + i * step; }
};

using Index = std::variant<Integer, nb::slice>;
using Place = std::pair<Integer, Integer>;
using Region = std::variant<Index, std::pair<Index, Index>>;

inline Picked pick(const Index& index, std::size_t size, const std::string& axis) {
  if (const auto* slice = std::get_if<nb::slice>(&index)) {
    const auto [first, stop, step, count] = slice->compute(size);
    if (count == 0)
      refuse_index("the slice has none of the " + std::to_string(size) + " " + axis +
                   "s, and a matrix needs one; widen it");
    return {static_cast<std::size_t>(first), count, step};
  }
  const auto& position = std::get<Integer>(index);
  if (position >= size || -position > size)
    refuse_index("a matrix of " + std::to_string(size) + " " + axis + "s has no " + axis + " " +
                 (position.bit_length() < 64 ? position.to_string() : "so far out") +
                 "; count from 0, or back from -1");
  return {static_cast<std::size_t>((position % size).to_int64()), 1, 1};
}

inline std::pair<Picked, Picked> pick(const Region& region, std::size_t rows, std::size_t cols) {
  if (const auto* both = std::get_if<1>(&region))
    return {pick(both->first, rows, "row"), pick(both->second, cols, "column")};
  return {pick(std::get<0>(region), rows, "row"), {0, cols, 1}};
}

template <class AnyMatrix>
auto entry_at(const AnyMatrix& matrix, const Place& place) {
  return matrix.entry(pick(place.first, matrix.rows(), "row").first,
                      pick(place.second, matrix.cols(), "column").first);
}

template <class AnyMatrix>
auto block_at(const AnyMatrix& matrix, const Region& region) {
  const auto [rows, cols] = pick(region, matrix.rows(), matrix.cols());
  if (rows.step == 1 && cols.step == 1)
    return matrix.block(rows.first, cols.first, rows.count, cols.count);
  std::vector<decltype(matrix.block(0, 0, 1, 1))> lines, entries;
  for (std::size_t i = 0; i < rows.count; ++i) {
    entries.clear();
    for (std::size_t j = 0; j < cols.count; ++j)
      entries.push_back(matrix.block(rows[i], cols[j], 1, 1));
    lines.push_back(beside(entries));
  }
  return above(lines);
}

template <class AnyMatrix>
void assign(Entries<AnyMatrix>& object, const Region& region, const AnyMatrix& block) {
  const auto [rows, cols] = pick(region, object.entries->rows(), object.entries->cols());
  if (block.rows() != rows.count || block.cols() != cols.count)
    throw ParameterError("a " + std::to_string(block.rows()) + " x " +
                         std::to_string(block.cols()) + " block does not fill " +
                         std::to_string(rows.count) + " x " + std::to_string(cols.count) +
                         " entries; give one of that shape");
  AnyMatrix& matrix = object.edit();
  if (rows.step == 1 && cols.step == 1) return matrix.set_block(rows.first, cols.first, block);
  for (std::size_t i = 0; i < rows.count; ++i)
    for (std::size_t j = 0; j < cols.count; ++j)
      matrix.set_block(rows[i], cols[j], block.block(i, j, 1, 1));
}

}  // namespace postern::python
