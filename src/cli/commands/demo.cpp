#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "commands/commands.hpp"
#include "io/streams.hpp"
#include "io/text.hpp"
#include "postern/sweep/detail/timing.hpp"
#include "schemes.hpp"

extern char** environ;  // No header of macOS declares it.

namespace postern::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMessage = "Meet at the postern gate at dawn.";
constexpr std::string_view kChangedMessage = "Meet at the postern gate at dusk.";

class ScratchFolder {
 public:
  ScratchFolder() {
    const char* parent = std::getenv("TMPDIR");
    std::string name =
        concat(parent != nullptr && *parent != '\0' ? parent : "/tmp", "/postern-demo-XXXXXX");
    if (mkdtemp(name.data()) == nullptr)
      throw SystemError(concat("cannot make the folder ", quote(name),
                               "; set TMPDIR to a folder that you may write to"));
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  // Returns the path of the new file.
  std::string add(std::string_view name, Bytes contents) const {
    OutputFile file(path_ / name);
    file.write(contents.span());
    file.commit();
    return path_ / name;
  }

 private:
  fs::path path_;
};

// Runs this program again without its standard output, and returns the exit status.
int run_postern(std::vector<std::string> words) {
  std::error_code no_proc;
  const fs::path self = fs::read_symlink("/proc/self/exe", no_proc);
  words.insert(words.begin(), no_proc ? "postern" : self.string());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw SystemError(concat("cannot start ", quote(words[0]), ": ",
                             std::generic_category().message(error), "; put postern on the PATH"));
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) return kFailure;
  return WIFEXITED(status) ? WEXITSTATUS(status) : kFailure;
}

// Returns whether the second process accepts the message and rejects the changed one.
bool verify_elsewhere(const ByteVector& key, const ByteVector& signature) {
  const ScratchFolder folder;
  const std::string key_path = folder.add("demo.pub", key);
  const std::string signature_path = folder.add("demo.sig", signature);
  const auto check = [&](std::string_view name, std::string_view message, int expected) {
    const int status = run_postern({"verify", "--insecure", "--key", key_path, "--signature",
                                    signature_path, folder.add(name, message)});
    if (status != kSuccess && status != kRejected)
      throw SystemError("the second process could not verify; see its message above");
    print(concat("  \"", message, "\"  ", status == kSuccess ? "valid" : "invalid",
                 status == expected ? "\n" : ", which is WRONG\n"));
    return status == expected;
  };
  print("\nIn a second process, from the files alone:\n");
  const bool accepted = check("message.txt", kMessage, kSuccess);
  return check("changed.txt", kChangedMessage, kRejected) && accepted;
}

// Bars of half a standard deviation, each with a mark where the Gaussian would end it.
std::string histogram(const ShortMatrix& x, double stddev) {
  constexpr int kLastBin = 7;
  constexpr double kLongestBar = 56;
  std::vector<double> counts(2 * kLastBin + 1);
  for (std::size_t row = 0; row < x.rows(); ++row)
    for (const Integer& value : x.coefficients(row)) {
      const auto bin = static_cast<int>(std::lround(2 * value.to_double() / stddev));
      ++counts[std::clamp(bin, -kLastBin, kLastBin) + kLastBin];
    }
  const auto expected = [&](int bin) {
    const auto below = [](double edge) { return std::erfc(-edge / 2 / std::numbers::sqrt2) / 2; };
    return static_cast<double>(x.rows() * x.degree()) * (below(bin + 0.5) - below(bin - 0.5));
  };
  const double scale = kLongestBar / std::max(std::ranges::max(counts), expected(0));
  std::string lines;
  for (int bin = -kLastBin; bin <= kLastBin; ++bin) {
    const double count = counts[bin + kLastBin];
    std::string bar(std::lround(scale * count), '#');
    const std::size_t mark = std::lround(scale * expected(bin));
    bar.resize(std::max(bar.size(), mark + 1), ' ');
    bar[mark] = '|';
    lines += concat(align_right(concat(bin / 2.0, bin % 2 == 0 ? ".0" : ""), 6), " s",
                    align_right(concat(std::lround(count)), 8), " ", bar, "\n");
  }
  return lines;
}

void print_step(std::string_view name, double milliseconds, std::string_view result = {}) {
  print(concat("  ", align_left(std::string(name), 16), align_right(rounded_text(milliseconds), 9),
               " ms", result.empty() ? "" : "   ", result, "\n"));
}

int demo(const Arguments& arguments) {
  const TrapdoorParams params = Gpv::params(chosen_scheme(arguments, Gpv::names()), arguments);
  Gpv::require_storable(params);
  warn_if_insecure(params);
  Rng rng = arguments.rng();
  const SigningKey key = SigningKey::generate(params, rng);
  const VerifyingKey& public_key = key.verifying_key();
  const Signature signature = key.sign(kMessage, rng);
  const ByteVector key_bytes = to_bytes(public_key);
  const ByteVector signature_bytes = to_bytes(signature);

  const std::string kind = detail::is_ntru(params)
                               ? "NTRU"
                               : concat("base ", params.gadget().base(), ", rank ", params.rank());
  print(concat(params.name(), ": ", params.ring().to_string(), ", ", kind, "\n\nMedian times with ",
               instruction_set(), " code on ", thread_count(),
               thread_count() == 1 ? " thread:\n" : " threads:\n"));
  const detail::Effort effort;
  print_step("key generation", median_ms(effort, [&] { SigningKey::generate(params, rng); }),
             concat("public key ", key_bytes.size(), " bytes, secret key ", to_bytes(key).size(),
                    " bytes"));
  print_step("signing", median_ms(effort, [&] { key.sign(kMessage, rng); }),
             concat("signature ", signature_bytes.size(), " bytes"));
  bool sound = true;
  print_step("verifying",
             median_ms(effort, [&] { sound &= public_key.verify(kMessage, signature); }));
  sound &= verify_elsewhere(key_bytes, signature_bytes);

  const ShortMatrix x = public_key.preimage(key.begin_message().update(kMessage), signature);
  // The rest of an elliptic preimage has other widths.
  const std::size_t d = params.rank();
  const ShortMatrix wide = params.is_elliptic() ? x.row_range(d, params.trapdoor_rows() - d) : x;
  print(
      concat("\nThe signature is a preimage of ", x.rows() * x.degree(), " coefficients, of norm ",
             rounded_text(x.norm()), " (at most ", rounded_text(params.norm_bound()),
             ").\nThe marks | show a Gaussian of width s = ", rounded_text(params.stddev().value()),
             ", which hides the trapdoor.\n\n", histogram(wide, params.stddev().value())));
  return sound ? kSuccess : kRejected;
}

}  // namespace

Command demo_command() {
  return {.name = "demo",
          .summary = "Make a key, sign, verify in a second process, and show the preimage",
          .examples = {"postern demo", "postern demo --n 512 --bits 24 --base 2"},
          .flags = Flags{scheme_flag(Gpv::names())} + trapdoor_flags(),
          .run = demo,
          .streams = true};
}

}  // namespace postern::cli
