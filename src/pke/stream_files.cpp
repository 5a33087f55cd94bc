// Encrypted streams between two named files.
#include <system_error>

#include "postern/pke/stream.hpp"
#include "postern/support/detail/input_file.hpp"

namespace postern {
namespace {

namespace fs = std::filesystem;

// Runs convert(source, sink).
void convert_file(const fs::path& from, const fs::path& to, OutputOptions options,
                  const auto& convert) {
  const detail::InputFile in(from);
  if (std::error_code missing;
      fs::is_regular_file(from, missing) && fs::equivalent(from, to, missing))
    throw ParameterError(
        detail::concat(detail::quote(to.native()),
                       " is also the input, which would be lost; write to another file"));
  OutputFile out(to, options);
  const auto source = [&](std::span<std::byte> buffer) { return in.read(buffer); };
  convert(source, [&](std::span<const std::byte> bytes) { out.write(bytes); });
  out.commit();
}

}  // namespace

void encrypt_file(const EncryptionKey& key, const Label& label, const fs::path& from,
                  const fs::path& to, Rng& rng, OutputOptions options, Aead aead) {
  convert_file(from, to, options, [&](const ByteSource& source, const ByteSink& sink) {
    encrypt_stream(key, label, source, sink, rng, aead);
  });
}

void decrypt_file(const DecryptionKey& key, const fs::path& from, const fs::path& to,
                  OutputOptions options) {
  options.secret = true;
  convert_file(from, to, options, [&](const ByteSource& source, const ByteSink& sink) {
    decrypt_stream(key, source, sink);
  });
}

}  // namespace postern
