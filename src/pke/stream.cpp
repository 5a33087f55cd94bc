#include "postern/pke/stream.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>

#include "postern/lattice/hashing.hpp"
#include "postern/pke/files.hpp"
#include "postern/support/detail/fork_safety.hpp"
#include "postern/support/detail/openssl.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::require_openssl;

constexpr std::size_t kChunkBytes = 65'536;
constexpr std::size_t kTagBytes = 16;
constexpr std::size_t kSealedBytes = kChunkBytes + kTagBytes;
constexpr std::size_t kBatchChunks = 4;  // Fewer system calls, while both buffers stay in cache.

// A Ciphertext in binary form follows this, and then the chunks.
struct Preamble {
  std::array<char, 8> magic{'\x89', 'P', 'S', 'T', 'E', 'N', 'C', 1};
  std::array<char, 24> aead{};  // Its name, padded with zeros.
  std::uint64_t ciphertext_bytes = 0;
};
static_assert(sizeof(Preamble) == 40);

Preamble preamble_for(Aead aead, std::size_t ciphertext_bytes) {
  Preamble preamble{.ciphertext_bytes = ciphertext_bytes};
  std::ranges::copy(to_string(aead), preamble.aead.begin());
  return preamble;
}

// Fills all of `out` unless the data ends.
std::size_t read_fully(const ByteSource& source, std::span<std::byte> out) {
  std::size_t done = 0;
  while (done < out.size()) {
    const std::size_t count = source(out.subspan(done));
    if (count == 0) break;
    if (count > out.size() - done)
      throw ParameterError("a ByteSource claims more bytes than it had room for; return fewer");
    done += count;
  }
  return done;
}

[[noreturn]] void refuse(std::string_view cause) {
  throw DecryptionError(
      concat("the encrypted data ", cause, "; check the key, or fetch the data again"));
}

struct Header {
  Preamble preamble;
  ByteVector stored;  // The ciphertext.
};

ByteVector file_key(const ByteVector& shared_key, const Header& header) {
  const auto preamble = std::as_bytes(std::span(&header.preamble, 1));
  return detail::library_xof("file", shared_key, preamble, header.stored).bytes(32);
}

// The length is only a claim, so memory grows no faster than bytes arrive.
Header read_header(const ByteSource& source, std::uint64_t most) {
  Header header;
  const auto preamble = std::as_writable_bytes(std::span(&header.preamble, 1));
  if (read_fully(source, preamble) < preamble.size()) refuse("is too short to have a header");
  if (!starts_like_encrypted(preamble)) refuse("does not start as postern's does");
  if (header.preamble.magic != Preamble().magic) refuse("has a newer format, or a damaged header");
  const std::uint64_t length = header.preamble.ciphertext_bytes;
  if (length > most) refuse("has too long a header for this key");
  while (header.stored.size() < length) {
    const std::size_t done = header.stored.size();
    header.stored.resize(std::min<std::uint64_t>(length, 4 * done + kChunkBytes));
    const auto rest = std::span(header.stored).subspan(done);
    if (read_fully(source, rest) < rest.size()) refuse("ends within its header");
  }
  return header;
}

StreamHeader decode(const Header& header) {
  for (const Aead aead : {Aead::chacha20_poly1305, Aead::aes_256_gcm}) {
    if (header.preamble.aead != preamble_for(aead, 0).aead) continue;
    try {
      return {aead, StoredObject::from_bytes(header.stored, "the header of the encrypted data")
                        .as<Ciphertext>()};
    } catch (const FormatError& error) {
      throw DecryptionError(error.what());
    }
  }
  refuse("names an unknown cipher");
}

using Cipher = std::unique_ptr<EVP_CIPHER, void (*)(EVP_CIPHER*)>;

// OpenSSL knows both ciphers by our names. A FIPS provider has no ChaCha20-Poly1305.
Cipher fetch_cipher(Aead aead) {
  detail::require_openssl_running();
  const detail::ForkPause pause;
  Cipher cipher(EVP_CIPHER_fetch(nullptr, std::string(to_string(aead)).c_str(), nullptr),
                EVP_CIPHER_free);
  if (cipher) return cipher;
  ERR_clear_error();  // The host would take it for the cause of its own next failure.
  const Aead other = aead == Aead::aes_256_gcm ? Aead::chacha20_poly1305 : Aead::aes_256_gcm;
  throw SystemError(concat("OpenSSL is set up without ", to_string(aead),
                           ", as FIPS mode may be; have the data encrypted with ", to_string(other),
                           " (--aead ", to_string(other), "), or change OpenSSL's configuration"));
}

// Seals or opens the chunks of one file, in order.
class ChunkCipher {
 public:
  enum class Direction : std::uint8_t { open, seal };

  ChunkCipher(Aead aead, const ByteVector& key, Direction direction)
      : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
    const Cipher cipher = fetch_cipher(aead);
    require_openssl(
        context_ && EVP_CipherInit_ex2(context_.get(), cipher.get(), chars(key.data()), nullptr,
                                       static_cast<int>(direction), nullptr) == 1,
        to_string(aead));
  }

  // These return the length of their output.
  std::size_t seal(std::span<std::byte> chunk, bool last, std::byte* out) {
    transform(chunk, last, out);
    require_openssl(finish() && exchange_tag(EVP_CTRL_AEAD_GET_TAG, out + chunk.size()), "a tag");
    return chunk.size() + kTagBytes;
  }

  std::size_t open(std::span<std::byte> sealed, bool last, std::byte* out) {
    constexpr std::string_view kCause = "was changed, cut or extended, or is for another key";
    if (sealed.size() < kTagBytes) refuse(kCause);
    const std::size_t size = sealed.size() - kTagBytes;
    transform(sealed.first(size), last, out);
    require_openssl(exchange_tag(EVP_CTRL_AEAD_SET_TAG, sealed.data() + size), "a tag");
    if (!finish()) refuse(kCause);
    return size;
  }

 private:
  static const unsigned char* chars(const std::byte* bytes) {
    return reinterpret_cast<const unsigned char*>(bytes);
  }

  // The nonce is the chunk's index in 11 bytes, big-endian, and whether it is the last.
  void transform(std::span<const std::byte> in, bool last, std::byte* out) {
    std::array<unsigned char, 12> nonce{};
    for (std::size_t i = 0; i < sizeof index_; ++i)
      nonce[10 - i] = static_cast<unsigned char>(index_ >> 8 * i);
    nonce[11] = last ? 1 : 0;
    ++index_;
    int written = 0;
    require_openssl(
        EVP_CipherInit_ex2(context_.get(), nullptr, nullptr, nonce.data(), -1, nullptr) == 1 &&
            EVP_CipherUpdate(context_.get(), reinterpret_cast<unsigned char*>(out), &written,
                             chars(in.data()), static_cast<int>(in.size())) == 1,
        "a chunk");
  }

  bool finish() {
    std::array<unsigned char, EVP_MAX_BLOCK_LENGTH> nothing{};
    int written = 0;
    return EVP_CipherFinal_ex(context_.get(), nothing.data(), &written) == 1;
  }

  bool exchange_tag(int request, std::byte* tag) {
    return EVP_CIPHER_CTX_ctrl(context_.get(), request, kTagBytes, tag) == 1;
  }

  std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context_;
  std::uint64_t index_ = 0;
};

// Cuts the source into pieces of one size, and gives the sink what `convert` makes of them.
// It reads one byte ahead to know the last piece, which is empty only if the source is.
template <class Convert>
void convert_pieces(const ByteSource& source, std::size_t piece, const ByteSink& sink,
                    const Convert& convert) {
  const std::size_t batch = kBatchChunks * piece;
  detail::Buffer<std::byte> in(batch + 1);
  detail::Buffer<std::byte> out(kBatchChunks * kSealedBytes);
  for (std::size_t carried = 0;; carried = 1) {
    const std::size_t size = carried + read_fully(source, in.subspan(carried, in.size() - carried));
    std::size_t at = 0;
    std::size_t made = 0;
    do {
      const std::size_t count = std::min(piece, size - at);
      made += convert(in.subspan(at, count), at + count == size, out.data() + made);
      at += count;
    } while (at < std::min(size, batch));
    sink(out.subspan(0, made));
    if (size <= batch) return;
    in[0] = in[batch];
  }
}

ByteSource source_of(Bytes bytes) {
  return [rest = bytes.span()](std::span<std::byte> out) mutable {
    const std::size_t count = std::min(rest.size(), out.size());
    std::ranges::copy(rest.first(count), out.begin());
    rest = rest.subspan(count);
    return count;
  };
}

ByteSink sink_into(ByteVector& all) {
  return [&all](std::span<const std::byte> bytes) {
    all.insert(all.end(), bytes.begin(), bytes.end());
  };
}

}  // namespace

std::string_view to_string(Aead aead) noexcept {
  return aead == Aead::aes_256_gcm ? "aes-256-gcm" : "chacha20-poly1305";
}

bool starts_like_encrypted(Bytes start) noexcept {
  const auto magic = Preamble().magic;  // Its last byte is the version.
  return start.span().size() >= magic.size() &&
         std::memcmp(start.span().data(), magic.data(), magic.size() - 1) == 0;
}

StreamHeader read_stream_header(const ByteSource& source) {
  return decode(read_header(source, kMaxStoredBytes));
}

void encrypt_stream(const EncryptionKey& key, const Label& label, const ByteSource& source,
                    const ByteSink& sink, Rng& rng, Aead aead) {
  // Two files under one shared key would share their key stream.
  Rng stream = detail::unrepeatable(rng);
  const auto [shared_key, ciphertext] = key.encapsulate(label, stream);
  Header header{.preamble = {}, .stored = to_bytes(ciphertext)};
  header.preamble = preamble_for(aead, header.stored.size());
  ChunkCipher cipher(aead, file_key(shared_key, header), ChunkCipher::Direction::seal);
  sink(std::as_bytes(std::span(&header.preamble, 1)));
  sink(header.stored);
  convert_pieces(source, kChunkBytes, sink, std::bind_front(&ChunkCipher::seal, &cipher));
}

void decrypt_stream(const DecryptionKey& key, const ByteSource& source, const ByteSink& sink) {
  const EncryptionParams& params = key.params();
  const std::size_t parts = params.facts().most_parts;
  constexpr std::size_t kOtherFields = 2 * kMaxPolicyBytes;  // The parameters and the label.
  const Header header = read_header(source, parts * params.ciphertext_bytes() + kOtherFields);
  const auto [aead, ciphertext] = decode(header);
  ChunkCipher cipher(aead, file_key(key.decapsulate(ciphertext), header),
                     ChunkCipher::Direction::open);
  convert_pieces(source, kSealedBytes, sink, std::bind_front(&ChunkCipher::open, &cipher));
}

ByteVector encrypt(const EncryptionKey& key, const Label& label, Bytes plaintext, Rng& rng,
                   Aead aead) {
  ByteVector encrypted;
  encrypt_stream(key, label, source_of(plaintext), sink_into(encrypted), rng, aead);
  return encrypted;
}

ByteVector decrypt(const DecryptionKey& key, Bytes encrypted) {
  ByteVector plaintext;
  decrypt_stream(key, source_of(encrypted), sink_into(plaintext));
  return plaintext;
}

}  // namespace postern
