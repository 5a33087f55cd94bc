#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <optional>

#include "commands/commands.hpp"
#include "io/streams.hpp"
#include "io/text.hpp"
#include "parser.hpp"
#include "postern/math/simd.hpp"
#include "postern/support/parallel.hpp"

namespace postern::cli {
namespace {

Program describe_program() {
  return {.summary = "Lattice trapdoors, Gaussian preimages, signatures and encryption",
          .footer =
              "Example:\n  postern demo\n\n"
              "Every command has its own --help. A file named - is standard input or output.\n"
              "With the Python package, postern plot draws the rows of a sweep.\n"
              "Exit status: 0 success, 1 a bad signature or ciphertext, 2 anything else.\n"
              "POSTERN_SIMD=portable|avx2|avx512|neon caps the instruction set.",
          .version = concat("postern ", kVersion, " (", instruction_set(), ")"),
          .global_flags = {{"--threads", "N", "Threads to use (default: OMP_NUM_THREADS, or all)"},
                           {"--seed", "TEXT", "Reproducible output, for experiments only"},
                           {"--force", "", "Replace files that exist"},
                           {"--insecure", "",
                            "Let keygen, encrypt and verify take a key under 100 bits"}},
          .commands = {
              demo_command(),
              keygen_command(),
              sign_command(),
              verify_command(),
              encrypt_command(),
              decrypt_command(),
              extract_command(),
              inspect_command(),
              convert_command(),
              check_vectors_command(),
              sample_command(),
              params_command(),
              sweep_command(),
          }};
}

// A core file would hold every key in memory.
void forbid_core_files() {
  rlimit size{};
  getrlimit(RLIMIT_CORE, &size);
  size.rlim_cur = 0;
  setrlimit(RLIMIT_CORE, &size);
#ifdef __linux__
  prctl(PR_SET_DUMPABLE, 0UL);  // The limit does not count where core_pattern is a pipe.
#endif
}

// A file opened later would take a closed stream's number, and with it the warnings. Each is
// opened the wrong way round, so that using it still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int run(std::span<char* const> words) {
  const Program program = describe_program();
  auto [command, arguments, text] = parse_command_line(program, words);
  if (command == nullptr) {
    print(text);
    return kSuccess;
  }
  // What one command prints or leaves behind then says nothing of another's keys.
  arguments.bind_seed(command->name);
  require_one_standard_input(arguments);
  // A command with --out works out its destination, and checks that one.
  if (!command->defines("--out")) require_other_file(std::string(kStandardStream), arguments);

  std::optional<ThreadLimit> limit;
  if (arguments.has("--threads") && !command->defines("--threads"))
    limit.emplace(arguments.count("--threads", 1, 1, kMaxThreads));
  try {
    const int status = command->run(arguments);
    close_standard_output();
    return status;
  } catch (const ClosedPipe&) {
    if (!command->streams) throw;
    return kSuccess;
  }
}

}  // namespace
}  // namespace postern::cli

int main(int argc, char** argv) {
  namespace cli = postern::cli;
  cli::forbid_core_files();
  cli::occupy_closed_streams();
  // A write to a closed pipe or past a file size limit then fails like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return cli::run({argv + std::min(argc, 1), argv + argc});
  } catch (const std::exception&) {
    postern::detail::report_failure();
  }
  return cli::kFailure;
}
