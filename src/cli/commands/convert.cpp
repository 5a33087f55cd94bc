#include <unistd.h>

#include "commands/commands.hpp"
#include "io/key_pair.hpp"
#include "io/raw.hpp"
#include "io/stored.hpp"
#include "io/streams.hpp"

namespace postern::cli {
namespace {

// One of postern's forms, or nothing for Falcon's raw one.
using OutputForm = std::optional<FileForm>;

OutputForm chosen_output(const Arguments& arguments, const std::string& path) {
  const std::vector<std::string> names = {"binary", "text", "json", "raw"};
  if (names[arguments.position_among("--to", names)] != "raw")
    return chosen_form(arguments, "--to", path);
  if (is_terminal_output(path))
    throw UsageError("--to raw would garble the terminal; give --out FILE");
  return std::nullopt;
}

template <class T>
ByteVector bytes_in(OutputForm form, const T& object, const Arguments& arguments) {
  if (form) return to_bytes(object, *form);
  if constexpr (requires { to_falcon_bytes(object); }) {
    return to_falcon_bytes(object);
  } else {
    throw UsageError(
        concat("the ", detail::Codec<T>::scheme(object), " ", detail::Codec<T>::kKind, " in ",
               input_name(arguments.text("FILE")),
               " has no raw Falcon format; use a key or signature of falcon-512 or falcon-1024"));
  }
}

template <class T>
void write_object(const T& object, const Arguments& arguments, OutputForm form) {
  constexpr bool kSecret = detail::Codec<T>::kSecret;
  if (kSecret && !arguments.has("--out"))
    throw UsageError(concat(input_name(arguments.text("FILE")),
                            " holds a secret; give --out FILE, or --out - to print it"));
  const ByteVector bytes = bytes_in(form, object, arguments);
  Output output(arguments.text("--out", kStandardStream),
                {.replace = arguments.force(), .secret = kSecret});
  output.write(bytes);
  output.commit();
}

// Calls `visit` with the object that --scheme and --kind say FILE holds.
void visit_raw(const Arguments& arguments, const auto& visit) {
  arguments.position_among("--from", {"raw"});
  if (!arguments.has("--scheme") || !arguments.has("--kind"))
    throw UsageError(
        "a raw file does not name its contents; give --scheme falcon-512 or falcon-1024, and "
        "--kind verifying-key, signing-key or signature");
  const std::vector<std::string> sets = {"falcon-512", "falcon-1024"};
  const auto params = TrapdoorParams::named(sets[arguments.position_among("--scheme", sets)]);
  const std::size_t kind =
      arguments.position_among("--kind", {"verifying-key", "signing-key", "signature"});

  const std::string name = input_name(arguments.text("FILE"));
  const ByteVector bytes = read_raw(arguments.text("FILE"));
  if (kind == 0) return visit(from_falcon_bytes<VerifyingKey>(params, bytes, name));
  if (kind == 1) return visit(from_falcon_bytes<SigningKey>(params, bytes, name));
  visit(from_falcon_bytes<Signature>(params, bytes, name));
}

int convert(const Arguments& arguments) {
  const std::string path = arguments.text("--out", kStandardStream);
  const bool public_only = arguments.has("--public");
  const bool from_raw = arguments.has("--from");
  if (!from_raw)
    for (const char* flag : {"--scheme", "--kind"})
      arguments.refuse(flag, "describes a raw file; add --from raw, or leave it out");
  if (!public_only && !from_raw && !arguments.has("--to"))
    throw UsageError(
        "convert needs --to FORM or --public, or --from raw; see postern convert --help");
  // Only the whole object may take its own place, and only as a new file, in one step.
  if (public_only || descriptor_behind(path, STDOUT_FILENO)) require_other_file(path, arguments);
  const OutputForm form = chosen_output(arguments, path);

  const auto write = [&]<class T>(const T& object) {
    if (!public_only) return write_object(object, arguments, form);
    if constexpr (requires { public_half(object); }) {
      write_object(public_half(object), arguments, form);
    } else {
      throw UsageError(concat(input_name(arguments.text("FILE")), " is of the kind ",
                              detail::Codec<T>::kKind,
                              ", which has no public half; give a secret key"));
    }
  };
  from_raw ? visit_raw(arguments, write) : visit_stored(read_stored(arguments.text("FILE")), write);
  return kSuccess;
}

}  // namespace

Command convert_command() {
  return {
      .name = "convert",
      .summary = "Write a stored object in another form, or the public half of a key",
      .examples = {"postern convert alice.pub --to text --out alice.txt",
                   "postern convert alice.key --public --out alice.pub",
                   "postern convert alice.pub --to raw --out alice.bin",
                   "postern convert bob.bin --from raw --scheme falcon-512 --kind verifying-key "
                   "--out bob.pub"},
      .flags = {{"FILE", "", "A key, signature or other stored object, in any form", true},
                {"--to", "FORM",
                 "binary, text, json or Falcon's raw (with --public or --from, binary by default)"},
                {"--from", "FORM",
                 "raw, for a key or signature in Falcon's format, as bytes, hex or base64"},
                {"--scheme", "NAME", "With --from raw: falcon-512 or falcon-1024"},
                {"--kind", "KIND", "With --from raw: verifying-key, signing-key or signature"},
                {"--public", "", "Write the public half of a secret key"},
                {"--out", "FILE", "The new file (default: standard output, but not for a secret)"}},
      .run = convert};
}

}  // namespace postern::cli
