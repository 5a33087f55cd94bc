#include "kat/drbg.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "postern/support/hash.hpp"

namespace postern::detail {

Drbg::Drbg(const Seed& seed) {
  fill({});
  std::ranges::transform(state_, seed, state_.begin(), std::bit_xor<>());
}

// Counter mode gives a block that the generator skips, then the output in whole blocks, and then
// the next state.
void Drbg::fill(std::span<unsigned char> out) {
  constexpr std::size_t kBlockBytes = 16;
  constexpr std::size_t kKeyBytes = 32;
  const std::size_t blocks = (out.size() + kBlockBytes - 1) / kBlockBytes;
  std::vector<unsigned char> stream((1 + blocks) * kBlockBytes + state_.size());

  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> cipher(EVP_CIPHER_CTX_new(),
                                                                               EVP_CIPHER_CTX_free);
  int written = 0;
  require_openssl(cipher != nullptr &&
                      EVP_EncryptInit_ex(cipher.get(), EVP_aes_256_ctr(), nullptr, state_.data(),
                                         &state_[kKeyBytes]) == 1 &&
                      EVP_EncryptUpdate(cipher.get(), stream.data(), &written, stream.data(),
                                        static_cast<int>(stream.size())) == 1,
                  "AES-256");
  std::copy_n(&stream[kBlockBytes], out.size(), out.begin());
  std::ranges::copy(std::span(stream).last(state_.size()), state_.begin());
}

}  // namespace postern::detail
