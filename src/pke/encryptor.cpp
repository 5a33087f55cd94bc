// Its comparisons are compiled here, where no user's flags can turn one into a branch.
#include "carrier.hpp"
#include "kit.hpp"

namespace postern {

using detail::concat;

// Under one w, two clauses of a policy would admit keys that satisfy neither.
ByteVector Encryptor::coins() const {
  const EncryptionSetting& setting = key_.setting();
  if (detail::entry_of(setting).facts.most_parts == 1)
    return {coins_.span().begin(), coins_.span().end()};
  return setting.kit_hash(detail::kInternal, "clause")
      .add(coins_.span(), count_)
      .bytes(kMessageBytes);
}

Xof Encryptor::next_draw() {
  return key_.setting().kit_hash(detail::kInternal, "draw").add(coins_.span(), draws_++);
}

Matrix<> Encryptor::uniform(std::size_t rows, std::size_t cols) {
  return hash_to_ring(key_.ring(), rows, cols, next_draw());
}

ShortMatrix Encryptor::noise(SeededNoise noise, std::size_t cols) {
  return noise.sample(key_.ring(), next_draw().bytes(kMessageBytes), 0, cols);
}

Matrix<> Encryptor::target_for(const CpaScheme& scheme, const Label& label) const {
  const auto make = [&] { return scheme.target_for(key_, label); };
  // A scheme may also encrypt for other labels, or through another scheme's object.
  const EncryptionParams& params = key_.params(detail::kInternal);
  const bool kept = receiver_ != nullptr && params.facts().hashed_targets &&
                    &scheme == &detail::scheme_of(params) && label == receiver_->label;
  return kept ? receiver_->target.get(make) : make();
}

void Encryptor::dual_regev(std::vector<Matrix<>> blocks, const std::optional<Matrix<>>& target) {
  std::optional<Matrix<>> all = detail::joined(std::move(blocks));
  RowBlocks row;
  if (all)
    row = {1, all->cols(), key_.setting().block_noise(),
           [&](std::size_t /*only*/) { return to_ntt(std::move(*all)); }};
  target ? dual_regev(row, to_ntt(*target)) : dual_regev(row, key_.target_ntt(detail::kInternal));
}

void Encryptor::dual_regev(std::size_t count,
                           const std::function<Matrix<Form::ntt>(std::size_t)>& block) {
  const EncryptionSetting& setting = key_.setting();
  dual_regev({count, setting.block_cols(), setting.block_noise(), block},
             key_.target_ntt(detail::kInternal));
}

void Encryptor::dual_regev(const RowBlocks& blocks, const Matrix<Form::ntt>& target) {
  const SchemeFacts& facts = detail::entry_of(key_.setting()).facts;
  if (facts.code != MessageCode::plain)
    throw ParameterError(concat(facts.name, " has a code that `dual_regev` does not write; ",
                                "make its parts with add_message and `add`"));
  const ByteVector own = coins();
  if (receiver_ == nullptr || facts.carrier_bits)
    return add(dual_regev_encrypt(key_.head(), blocks, target, message_, own));
  agrees_ &=
      detail::dual_regev_reproduces(key_.head(), blocks, target, message_, own, next_claimed());
}

// A received carrier is compared whole, so one that no file could hold is rejected.
void Encryptor::add(CpaCiphertext part) {
  part.carrier = detail::as_sent(key_.setting(), part.carrier);
  if (receiver_ == nullptr) {
    parts_.push_back(std::move(part));
    ++count_;
    return;
  }
  const auto& [row, carrier] = next_claimed();
  agrees_ &= static_cast<unsigned>(row == part.row);
  agrees_ &= static_cast<unsigned>(carrier == part.carrier);
}

const CpaCiphertext& Encryptor::next_claimed() {
  if (count_ == receiver_->claimed.size())
    throw ParameterError("the ciphertext has too few parts for its label; encrypt again");
  return receiver_->claimed[count_++];
}

// A part that was never compared could be changed freely.
unsigned Encryptor::agrees(detail::Internal) const {
  return agrees_ & static_cast<unsigned>(count_ == receiver_->claimed.size());
}

}  // namespace postern
