#include "commands/commands.hpp"
#include "encryption.hpp"
#include "io/text.hpp"
#include "samplers.hpp"
#include "schemes.hpp"
#include "sweep/plans.hpp"
#include "sweep/ring_axes.hpp"

namespace postern::cli {
namespace {

detail::SweepPlan chosen_plan(const Arguments& arguments) {
  if (!arguments.has("--scheme")) {
    std::vector<std::string> defaults;
    for (const Arguments& of_family : for_each_family(arguments))
      defaults.push_back(chosen_scheme(of_family, scheme_names()));
    return signature_plan(defaults, arguments);
  }
  const std::vector<std::string> names = all_scheme_names();
  const std::string list = arguments.text("--scheme");
  std::vector<std::string> signatures, encryption;
  for (const std::string_view item : split(list, ",")) {
    Arguments single;
    single.set("--scheme", std::string(item));
    const std::size_t at = single.position_among("--scheme", names);
    (at < scheme_names().size() ? signatures : encryption).push_back(names[at]);
  }
  if (std::ranges::find_first_of(signatures, Gpv::names()) == signatures.end())
    refuse_sampler_flags(arguments);
  if (encryption.empty()) return signature_plan(signatures, arguments);
  if (signatures.empty()) return encryption_plan(encryption, arguments);
  throw UsageError(concat("--scheme mixes the signature ", signatures.front(),
                          " with the encryption scheme ", encryption.front(),
                          ", whose rows have other columns; run one sweep for each kind"));
}

int sweep(const Arguments& arguments) {
  run_plan(chosen_plan(arguments), arguments);
  return kSuccess;
}

}  // namespace

Command sweep_command() {
  return {
      .name = "sweep",
      .summary = "Time signatures or encryption over a grid of parameters",
      .examples =
          {"postern sweep --n 512,1024 --bits 24,27 --base 2,8,64 --threads 1,2 --format jsonl",
           "postern sweep --n 256..1024 --bits 24..30:3 --base 2..64:x8 --out rows.csv --resume",
           "postern sweep --n 512,1024 --bits 24 --base 16 --family gadget,ntru --elliptic no,yes",
           "mpirun -n 2 postern sweep --scheme gpv-128,gpv-256 --shard auto --out rows.csv"},
      .flags = Flags{scheme_flag(all_scheme_names())} + ring_flags() + kind_axis_flags() +
               sampler_flags() + encryption_axis_flags() + detail::sweep_flags(),
      .run = sweep,
      .streams = true,
      .notes =
          "--scheme, --threads and the parameters take lists, as in 24,27. Integers also take\n"
          "ranges: 24..30 counts up (--n and --base double), 24..60:4 adds 4, 2..512:x4 "
          "multiplies.\n"
          "The schemes of one sweep all sign or all encrypt. A flag applies to those that take "
          "it."};
}

}  // namespace postern::cli
