// encrypt and decrypt.
#include "commands/commands.hpp"
#include "encryption.hpp"
#include "io/streams.hpp"
#include "io/text.hpp"
#include "postern/pke/stream.hpp"
#include "schemes.hpp"
#include "sweep_tools.hpp"

namespace postern::cli {
namespace {

constexpr std::string_view kSuffix = ".enc";

// Runs convert(source, sink) from FILE to `path`, which appears only if all goes well.
template <class Convert>
void transfer(const Arguments& arguments, const std::string& path, bool secret,
              const Convert& convert) {
  require_other_file(path, arguments);
  Input input(arguments.text("FILE"));
  Output output(path, {.replace = arguments.force(), .secret = secret});

  constexpr std::size_t kStepBytes = std::size_t{1} << 24;
  const bool shares_terminal = is_terminal_output(path);
  std::optional<ProgressBar> bar;
  const auto show = [&](std::size_t done) {
    if (!shares_terminal) bar.emplace(done >> 20, input.size() >> 20, "MiB");
  };
  show(0);
  std::size_t done = 0;
  const ByteSource source = [&](std::span<std::byte> out) {
    const std::size_t count = input.read(out);
    if (std::exchange(done, done + count) / kStepBytes != done / kStepBytes) show(done);
    return count;
  };
  convert(source, [&](std::span<const std::byte> bytes) { output.write(bytes); });
  output.commit();
}

int run_encrypt(const Arguments& arguments) {
  arguments.refuse("--seed", "is not for encrypting, which needs fresh randomness; leave it out");
  const std::string file = arguments.text("FILE");
  const std::string path =
      arguments.text("--out", file == kStandardStream ? file : concat(file, kSuffix));
  if (is_terminal_output(path))
    throw UsageError("encrypted data would garble the terminal; give --out FILE");
  const auto aead = arguments.choice<Aead>(
      "--aead",
      {{"chacha20-poly1305", Aead::chacha20_poly1305}, {"aes-256-gcm", Aead::aes_256_gcm}});

  const auto key = read_stored(arguments.text("--key")).as<EncryptionKey>();
  require_secure(concat("the key in ", input_name(arguments.text("--key"))),
                 key.params().security_bits(), arguments);
  const Label label = chosen_label(arguments, key.params(), Labelled::ciphertext);
  Rng rng = Rng::from_os();
  transfer(arguments, path, false, [&](const ByteSource& source, const ByteSink& sink) {
    encrypt_stream(key, label, source, sink, rng, aead);
  });
  return kSuccess;
}

std::string plaintext_path(const Arguments& arguments) {
  std::string file = arguments.text("FILE");
  if (arguments.has("--out") || file == kStandardStream) return arguments.text("--out", file);
  if (std::filesystem::path(file).extension() != kSuffix)
    throw UsageError(concat(quote(file), " does not end in ", kSuffix,
                            ", so the result has no name; give --out FILE"));
  return file.erase(file.size() - kSuffix.size());
}

int run_decrypt(const Arguments& arguments) {
  const std::string path = plaintext_path(arguments);
  const StoredObject stored = read_stored(arguments.text("--key"));
  if (stored.is<MasterKey>())
    throw UsageError(concat(input_name(arguments.text("--key")),
                            " is a master key, which does not ",
                            "decrypt; make a user's key with postern extract"));
  const auto key = stored.as<DecryptionKey>();
  try {
    transfer(arguments, path, true, [&](const ByteSource& source, const ByteSink& sink) {
      decrypt_stream(key, source, sink);
    });
  } catch (const DecryptionError& error) {
    report(concat("cannot decrypt ", input_name(arguments.text("FILE")), ": ", error.what()));
    return kRejected;
  }
  return kSuccess;
}

}  // namespace

Command encrypt_command() {
  return {
      .name = "encrypt",
      .summary = "Encrypt a file of any length",
      .examples = {"postern encrypt --key bob.pub notes.txt --out notes.enc",
                   "postern encrypt --key authority.pub --identity carol@example.org notes.txt",
                   "postern encrypt --key authority.pub --policy 'staff and not intern' notes.txt"},
      .flags = Flags{{"FILE", "", "The file to encrypt", true},
                     {"--key", "FILE", "The public key of the receiver or the authority", true},
                     {"--out", "FILE", "The result (default: FILE.enc, or - if FILE is -)"},
                     {"--aead", "NAME", "chacha20-poly1305 (default) or aes-256-gcm"}} +
               label_flags(),
      .run = run_encrypt,
      .notes = "The file's length, and its identity, policy or attributes, stay visible."};
}

Command decrypt_command() {
  return {
      .name = "decrypt",
      .summary = "Check and decrypt a file",
      .examples = {"postern decrypt --key bob.key notes.enc --out notes.txt"},
      .flags = {{"FILE", "", "The encrypted file", true},
                {"--key", "FILE", "The secret key, from keygen or extract", true},
                {"--out", "FILE", "The result (default: FILE less .enc, or - if FILE is -)"}},
      .run = run_decrypt,
      .notes =
          "A wrong key or a changed file gives status 1 and no output file. On standard output\n"
          "a verified prefix may precede such a failure, so check the status.\n"
          "Anyone can encrypt: success says nothing of the sender."};
}

}  // namespace postern::cli
