// Data of any length, through the KEM and an AEAD, in a fixed amount of memory.
// Anyone can encrypt, so a file that decrypts says nothing of its sender.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "postern/pke/keys.hpp"
#include "postern/support/output_file.hpp"

namespace postern {

/// The cipher for the data, under the key that the KEM carries.
enum class Aead : std::uint8_t { chacha20_poly1305, aes_256_gcm };

/// "chacha20-poly1305" or "aes-256-gcm".
std::string_view to_string(Aead aead) noexcept;

/// Fills the start of its argument, and returns how much. That is 0 only at the end of the data.
using ByteSource = std::function<std::size_t(std::span<std::byte>)>;
using ByteSink = std::function<void(std::span<const std::byte>)>;

/// The label and the length of the data stay visible. It adds the system's entropy to `rng`, so a
/// replayed generator does no harm.
void encrypt_stream(const EncryptionKey& key, const Label& label, const ByteSource& source,
                    const ByteSink& sink, Rng& rng, Aead aead = Aead::chacha20_poly1305);
/// Throws DecryptionError if the key is wrong, or the data was changed, cut or extended. The sink
/// gets only checked bytes, but they may be a mere prefix until this returns: use an OutputFile.
void decrypt_stream(const DecryptionKey& key, const ByteSource& source, const ByteSink& sink);

/// The same in memory.
[[nodiscard]] ByteVector encrypt(const EncryptionKey& key, const Label& label, Bytes plaintext,
                                 Rng& rng, Aead aead = Aead::chacha20_poly1305);
[[nodiscard]] ByteVector decrypt(const DecryptionKey& key, Bytes encrypted);

/// The same from one file to another, which is an OutputFile. A decrypted file has mode
/// 0600. Throws SystemError if either file fails.
void encrypt_file(const EncryptionKey& key, const Label& label, const std::filesystem::path& from,
                  const std::filesystem::path& to, Rng& rng, OutputOptions options = {},
                  Aead aead = Aead::chacha20_poly1305);
void decrypt_file(const DecryptionKey& key, const std::filesystem::path& from,
                  const std::filesystem::path& to, OutputOptions options = {});

/// The start of encrypted data.
struct StreamHeader {
  Aead aead;
  Ciphertext ciphertext;
};

/// Whether data that starts with these eight or more bytes is encrypt_stream's.
bool starts_like_encrypted(Bytes start) noexcept;
/// What encrypted data shows without a key. Nothing vouches for it. Throws DecryptionError.
StreamHeader read_stream_header(const ByteSource& source);

}  // namespace postern
