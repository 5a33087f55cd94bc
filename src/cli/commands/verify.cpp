#include "commands/commands.hpp"
#include "io/message.hpp"
#include "io/streams.hpp"
#include "io/text.hpp"
#include "schemes.hpp"

namespace postern::cli {
namespace {

int verify(const Arguments& arguments) {
  if (arguments.text("FILE") == kStandardStream && !arguments.has("--signature"))
    throw UsageError("standard input has no .sig file beside it; give --signature FILE");
  const std::string path = signature_path(arguments, "--signature");
  require_other_file(std::string(kStandardStream), path);

  const StoredObject stored = read_stored(arguments.text("--key"));
  const bool valid = visit_scheme(stored.info().scheme, [&]<class Family>(Family) {
    const auto key = stored.as<typename Family::VerifyingKey>();
    const auto signature = read_stored(path).as<typename Family::Signature>();
    require_secure(concat("the key in ", input_name(arguments.text("--key"))),
                   security_bits(key.params()), arguments);
    if (std::same_as<Family, FiatShamir> && signature.params() != key.params())
      throw UsageError(concat("a ", signature.params().name(), " signature does not suit a ",
                              key.params().name(), " key; use the key that it was made with"));
    return key.verify(read_message(key, arguments, MessageUse::verifying), signature);
  });
  print(valid ? "valid\n"
              : concat("invalid: ", input_name(path), " is not a signature of ",
                       input_name(arguments.text("FILE")), " under this key and context\n"));
  return valid ? kSuccess : kRejected;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Check a file's signature: exit status 0 if it is valid, 1 if not",
          .examples = {"postern verify --key alice.pub report.pdf"},
          .flags = {{"FILE", "", "The file that was signed", true},
                    {"--key", "FILE", "The public key", true},
                    {"--signature", "FILE", "The signature (default: FILE.sig)"},
                    context_flag()},
          .run = verify};
}

}  // namespace postern::cli
