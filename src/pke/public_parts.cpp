#include "postern/pke/public_parts.hpp"

#include "kit.hpp"
#include "postern/trapdoor/files.hpp"

namespace postern {

using detail::concat;

PublicParts::PublicParts(detail::Internal, const EncryptionParams& params, const detail::Seed& seed,
                         std::optional<PublicMatrix> matrix, const MakeY& make_y)
    : params_(params),
      seed_(seed),
      matrix_(std::move(matrix)),
      blocks_(detail::scheme_of(params).blocks(setting())),
      blocks_ntt_(blocks_.size()) {
  if (make_y) y_ = make_y(*this);
  hash_of_all().fill(fingerprint_);
  whole_ = true;
}

// Stores and ciphertexts keep this, so it holds nothing of a file's envelope, nor a set's name.
Xof PublicParts::hash_of_all() const {
  Xof xof = detail::library_xof("public key", params_.facts().name, seed_);
  if (matrix_) {
    xof.add(matrix_->fingerprint());
  } else if (const auto& trapdoor = params_.trapdoor_params()) {
    xof.add(*trapdoor);
  }
  if (params_.trapdoor_params()) xof = detail::add_task(std::move(xof), params_);
  if (y_) xof.add(ring().degree(), ring().modulus().to_string(), detail::residue_digests(*y_));
  return xof;
}

const PublicMatrix& PublicParts::matrix() const {
  if (!matrix_)
    throw ParameterError(
        concat(params_.name(), " has no authority, and so no A; give it a `head`"));
  return *matrix_;
}

const Matrix<>& PublicParts::y() const {
  if (!y_)
    throw ParameterError(concat("this key of ", params_.name(), " has no y; give the scheme ",
                                "`y_cols`, and ask for y only after `setup`"));
  return *y_;
}

const Fingerprint& PublicParts::fingerprint() const {
  if (!whole_)
    throw ParameterError("a key has no fingerprint until `setup` returns; use `uniform` there");
  return fingerprint_;
}

const Matrix<>& PublicParts::target() const {
  return target_.get([&] {
    return hash_to_ring(ring(), setting().rank(), message_cols(ring()),
                        setting().kit_hash(detail::kInternal, "target").add(seed_));
  });
}

const Matrix<Form::ntt>& PublicParts::target_ntt(detail::Internal) const {
  return target_ntt_.get([&] { return to_ntt(target()); });
}

void PublicParts::require_block(std::size_t index) const {
  if (index >= blocks_.size())
    throw ParameterError(concat(params_.name(), " has ", blocks_.size(), " blocks, and so none of ",
                                "index ", index, "; check the label, and the scheme's `blocks`"));
}

const Matrix<>& PublicParts::block(std::size_t index) const {
  require_block(index);
  return blocks_[index].get([&] { return expand_block(index); });
}

const Matrix<Form::ntt>& PublicParts::block_ntt(std::size_t index) const {
  require_block(index);
  return blocks_ntt_[index].get([&] { return to_ntt(expand_block(index)); });
}

// Stored keys rest on this: each d k columns have a hash of their own.
Matrix<> PublicParts::expand_block(std::size_t index) const {
  const std::size_t cols = setting().rank() * setting().gadget().digits();
  const std::size_t count = setting().block_cols() / cols;
  const auto piece = [&](std::size_t number) {
    return hash_to_ring(ring(), setting().rank(), cols,
                        setting().kit_hash(detail::kInternal, "block").add(seed_, number));
  };
  if (count == 1) return piece(index);
  std::vector<Matrix<>> pieces;
  for (std::size_t i = 0; i < count; ++i) pieces.push_back(piece(index * count + i));
  return beside(pieces);
}

const Matrix<Form::ntt>& PublicParts::head() const {
  return head_.get([&] { return to_ntt(detail::scheme_of(params_).head(*this)); });
}

}  // namespace postern
