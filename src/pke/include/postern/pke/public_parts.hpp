#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "postern/pke/params.hpp"
#include "postern/pke/setting.hpp"
#include "postern/support/detail/lazy.hpp"
#include "postern/trapdoor/public_matrix.hpp"

namespace postern {

/// A public key as its scheme sees it. Its uniform matrices are expanded from a public seed, so
/// they take no room in a file.
class PublicParts {
 public:
  const EncryptionSetting& setting() const noexcept { return detail::setting_of(params_); }
  const Ring& ring() const noexcept { return params_.ring(); }
  /// The authority's A. Throws ParameterError if there is no authority.
  const PublicMatrix& matrix() const;
  /// What CpaScheme::setup published, and a hash of the whole key. Both throw ParameterError within
  /// `setup`.
  const Matrix<>& y() const;
  const Fingerprint& fingerprint() const;

  /// A uniform matrix of d rows, which is another for each purpose, list of fields and public key.
  template <class... Fields>
  Matrix<> uniform(std::size_t cols, std::string_view purpose, const Fields&... fields) const {
    return hash_to_ring(ring(), setting().rank(), cols, setting().hash(purpose, seed_, fields...));
  }
  /// The uniform u, of message_cols(ring()) columns.
  const Matrix<>& target() const;
  /// The uniform block B of that index, under CpaScheme::blocks. Each form is kept once it is made.
  const Matrix<>& block(std::size_t index) const;
  const Matrix<Form::ntt>& block_ntt(std::size_t index) const;
  /// The same without keeping it, for any index. A block takes d times its encryption's memory.
  Matrix<> expand_block(std::size_t index) const;
  /// B + Tag(fields) G. Any two such tags differ by an invertible matrix.
  template <class... Fields>
  Matrix<> tagged_block(std::size_t index, const Fields&... fields) const {
    return block(index) + setting().tags(detail::kInternal).tag(fields...) * setting().gadget();
  }

  /// CpaScheme::head, which is kept.
  const Matrix<Form::ntt>& head() const;

  /// @cond Internal
  using MakeY = std::function<Matrix<>(const PublicParts& so_far)>;  // Null if there is no y.
  PublicParts(detail::Internal, const EncryptionParams& params, const detail::Seed& seed,
              std::optional<PublicMatrix> matrix, const MakeY& make_y);
  const EncryptionParams& params(detail::Internal) const noexcept { return params_; }
  const Fingerprint& fingerprint(detail::Internal) const noexcept { return fingerprint_; }
  const detail::Seed& seed(detail::Internal) const noexcept { return seed_; }
  const Matrix<Form::ntt>& target_ntt(detail::Internal) const;
  /// @endcond

 private:
  void require_block(std::size_t index) const;
  Xof hash_of_all() const;

  EncryptionParams params_;
  detail::Seed seed_;
  std::optional<PublicMatrix> matrix_;
  std::optional<Matrix<>> y_;
  Fingerprint fingerprint_{};
  bool whole_ = false;
  detail::Lazy<Matrix<Form::ntt>> head_, target_ntt_;
  detail::Lazy<Matrix<>> target_;
  std::vector<detail::Lazy<Matrix<>>> blocks_;
  std::vector<detail::Lazy<Matrix<Form::ntt>>> blocks_ntt_;
};

}  // namespace postern
