#pragma once

#include <span>
#include <string>
#include <vector>

#include "command.hpp"

namespace postern::cli {

struct Program {
  std::string summary;
  std::string footer;
  std::string version;  // What --version prints.
  Flags global_flags;   // Accepted before and after the name of a command.
  std::vector<Command> commands;
};

/// A command to run, or else a text to print.
struct Request {
  const Command* command = nullptr;
  Arguments arguments{};
  std::string text{};
};

/// Throws UsageError.
Request parse_command_line(const Program& program, std::span<char* const> words);

}  // namespace postern::cli
