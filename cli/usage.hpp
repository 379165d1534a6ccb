// What the commands declare. Help, the manual page and shell completion are all made from it.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weft::cli {

struct ArgumentUsage {
  std::vector<std::string> names;  // {"-o", "--output"}, or {"FABRIC"} for a positional
  std::string help;
  std::string value;  // one of `value_kinds`, or a sketch such as I/N; empty for a plain flag
  std::string default_value;
  std::optional<std::pair<double, double>> range;
  std::vector<std::string> choices;
  std::vector<std::string> needs;
  bool required = false;
  bool repeatable = false;
  bool comma_separated = false;
  bool common = false;  // every command has it

  const std::string& name() const { return names.back(); }
  bool is_positional() const { return !name().starts_with('-'); }
  /// Such as "-o, --output FILE".
  std::string heading() const;
  /// The help, then the choices, range and default.
  std::string description() const;
};

struct CommandUsage {
  std::string name;
  std::string full_name;  // "weft discover ib"
  std::string summary;    // empty hides the command
  std::vector<std::string> examples;
  std::string notes;
  bool takes_command = false;  // after "--"
  // Lists, as declarations keep pointers into them.
  std::list<ArgumentUsage> arguments;
  std::list<CommandUsage> commands;

  const CommandUsage* find_command(std::string_view word) const;
  const ArgumentUsage* find_flag(std::string_view word) const;
  /// Such as "weft check FABRIC --tables PATH [OPTION]...".
  std::string synopsis() const;
  /// This command and all below it that are not hidden, each before its own.
  std::vector<const CommandUsage*> all() const;
};

/// What --help prints.
std::string help_text(const CommandUsage& command);
/// For a word that `command` does not take: the flag or command that was probably meant, or else where to
/// look.
std::string advice_on(std::string_view word, const CommandUsage& command);
/// weft(1), in the man macros of roff.
std::string manual_page(const CommandUsage& weft, const std::string& release);
std::string usage_json(const CommandUsage& weft);

}  // namespace weft::cli
