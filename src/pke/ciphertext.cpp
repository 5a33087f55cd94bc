#include <algorithm>

#include "kit.hpp"

namespace postern {
namespace {

using detail::concat;

const CpaCiphertext& part_of(const Ciphertext& ciphertext, std::size_t index) {
  if (index >= ciphertext.parts().size())
    throw ParameterError(concat("the ciphertext has ", ciphertext.parts().size(),
                                " parts, and so none of index ", index, "; count from 0"));
  return ciphertext.parts()[index];
}

}  // namespace

Ciphertext::Ciphertext(const EncryptionParams& params, const Fingerprint& key, Label label,
                       std::vector<CpaCiphertext> parts)
    : params_(params), key_(key), label_(std::move(label)), parts_(std::move(parts)) {
  detail::require_spelled(params, label_);
  const Ring& ring = params.ring();
  const auto refuse = [&](const auto&... fault) {
    throw ParameterError(
        concat("these parts do not make a ciphertext of ", params.name(), ": ", fault...));
  };
  const std::vector<std::size_t> columns = detail::part_columns(params, label_);
  if (parts_.size() != columns.size())
    refuse("there are ", parts_.size(), "; give the ", columns.size(),
           " that the scheme's `columns` states");
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto& [row, carrier] = parts_[i];
    if (row.rows() != 1 || row.cols() != columns[i])
      refuse("a row is ", row.rows(), " x ", row.cols(),
             ", where the scheme's `widest_row` or `columns` states 1 x ", columns[i],
             "; make them agree");
    if (row.ring() != ring || carrier.ring().degree() != ring.degree() * message_cols(ring) ||
        carrier.ring().moduli() != ring.moduli())
      refuse("one lies in another ring; use the key's, and add_message for the carrier");
  }
}

Matrix<> Ciphertext::block(std::size_t index, std::size_t part) const {
  const EncryptionSetting& setting = detail::setting_of(params_);
  return part_of(*this, part).row.col_range(setting.columns(index), setting.block_cols());
}

CpaCiphertext Ciphertext::with_blocks(const Matrix<>& blocks, std::size_t part) const {
  const auto& [row, carrier] = part_of(*this, part);
  return {beside(row.col_range(0, detail::setting_of(params_).columns(0)), blocks), carrier};
}

// The limits on memory, and on the header of a stream, rest on what the scheme has promised.
std::vector<std::size_t> detail::part_columns(const EncryptionParams& params, const Label& label) {
  const CpaScheme& scheme = scheme_of(params);
  std::vector<std::size_t> columns = scheme.columns(setting_of(params), label);
  if (columns.empty() || columns.size() > params.facts().most_parts ||
      std::ranges::max(columns) > scheme.widest_row(setting_of(params)))
    throw ParameterError(concat(params.name(), " gives ", describe_label(label), " ",
                                columns.size(),
                                " parts; keep its `columns` within `most_parts` and `widest_row`"));
  return columns;
}

}  // namespace postern
