// The only file that includes CLI11, which is slow to compile.
#include "parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "io/text.hpp"

namespace postern::cli {
namespace {

// CLI11 reads "--flag=" as "--flag" and "++" as the end of a command, and 2.7 unescapes "[[...]]".
// A NUL, which no real word holds, keeps it from seeing those endings.
std::string shielded(std::string word) {
  if (word.ends_with('=') || word.ends_with(']') || word == "++") word += '\0';
  return word;
}

std::string unshielded(std::string word) {
  if (word.ends_with('\0')) word.pop_back();
  return word;
}

// The parser does not enforce `required`, so that an unknown flag is reported before a missing one.
void add_flag(CLI::App& app, const Flag& flag, const std::string& group) {
  const std::string help = flag.help + (flag.required ? " (required)" : "");
  if (flag.name.starts_with("--") && flag.value.empty()) {
    app.add_flag(flag.name)->description(help)->disable_flag_override()->group(group);
    return;
  }
  CLI::Option& option = *app.add_option(flag.name)->description(help)->type_name(flag.value);
  option.take_all()->group(group);
  // A value in brackets may be left out, which means yes.
  if (flag.value.starts_with('[')) option.expected(0, 1)->default_str("yes");
}

void add_command(CLI::App& app, const Command& command, const Flags& global_flags) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary)->group("Commands");
  parser.get_help_ptr()->group("Options");
  for (const Flag& flag : command.flags) add_flag(parser, flag, "Options");
  for (const Flag& flag : global_flags)
    if (!command.defines(flag.name)) add_flag(parser, flag, "Global options");
}

void collect(const CLI::App& parser, const Flags& flags, Arguments& arguments) {
  for (const Flag& flag : flags) {
    const CLI::Option& option = *parser.get_option(flag.name);
    if (option.count() > 1 && !flag.value.empty())
      throw UsageError(concat(flag.name, " is given ", option.count(), " times; give it once"));
    if (option.count() > 0) arguments.set(flag.name, unshielded(option.results().back()));
  }
}

std::string command_names(const Program& program) {
  std::vector<std::string> names;
  names.reserve(program.commands.size());
  for (const Command& command : program.commands) names.push_back(command.name);
  return join(names, ", ");
}

std::vector<std::string> unused_words(const CLI::App& app) {
  std::vector<std::string> words = app.remaining(true);
  std::erase(words, "--");
  std::ranges::transform(words, words.begin(), unshielded);
  return words;
}

const Command& command_of(const Program& program, const CLI::App& parser) {
  return *std::ranges::find(program.commands, parser.get_name(), &Command::name);
}

std::string footer_of(const Command& command) {
  return concat(command.notes, command.notes.empty() ? "" : "\n\n",
                command.examples.size() == 1 ? "Example" : "Examples", ":\n  ",
                join(command.examples, "\n  "));
}

// The footer is not left to CLI11, whose later releases rewrap it in the middle of a command.
std::string help_of(const Program& program, const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  return concat(trim(app.help()), "\n\n",
                chosen.empty() ? program.footer : footer_of(command_of(program, *chosen[0])), "\n");
}

Request request_of(const Program& program, const CLI::App& app) {
  const std::vector<std::string> unused = unused_words(app);
  if (app.get_subcommands().empty())
    throw UsageError(
        concat(unused.empty() ? "no command was given" : quote(unused[0]) + " is not a command",
               "; choose one of ", command_names(program), ", or see postern --help"));

  const CLI::App& parser = *app.get_subcommands().front();
  const Command& command = command_of(program, parser);
  const std::string remedy = concat("; see postern ", command.name, " --help");
  if (!unused.empty())
    throw UsageError(concat(command.name, " does not take ", quote(unused[0]), remedy));

  Request request{&command};
  collect(app, program.global_flags, request.arguments);
  collect(parser, program.global_flags + command.flags, request.arguments);
  for (const Flag& flag : command.flags)
    if (flag.required && !request.arguments.has(flag.name))
      throw UsageError(concat(command.name, " needs ", trim(flag.name + " " + flag.value), remedy));
  return request;
}

}  // namespace

Request parse_command_line(const Program& program, std::span<char* const> words) {
  CLI::App app(program.summary, "postern");
  app.allow_extras()->require_subcommand(0, 1);
  app.set_help_flag("-h,--help", "Print this help")->group("Options");
  app.set_version_flag("--version", program.version, "Print the version and the instruction set")
      ->group("Options");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const char* heading : {"Positionals", "POSITIONALS"})  // As CLI11 2.1 and 2.7 spell it.
    app.get_formatter()->label(heading, "Operands");
  for (const Flag& flag : program.global_flags) add_flag(app, flag, "Global options");
  for (const Command& command : program.commands) add_command(app, command, program.global_flags);

  std::vector<std::string> stack(words.rbegin(), words.rend());
  std::ranges::transform(stack, stack.begin(), shielded);
  if (!stack.empty() && stack.back() == "help") {
    stack.pop_back();
    stack.insert(stack.begin(), "--help");
  }
  try {
    app.parse(stack);
  } catch (const CLI::CallForHelp&) {
    return {.text = help_of(program, app)};
  } catch (const CLI::CallForVersion&) {
    return {.text = program.version + "\n"};
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    std::string cause = error.what();
    if (cause.ends_with(" missing")) cause = concat(split(cause, ":")[0], " needs a value");
    throw UsageError(concat(cause, "; see postern ",
                            chosen.empty() ? "" : chosen[0]->get_name() + " ", "--help"));
  }
  return request_of(program, app);
}

}  // namespace postern::cli
