#include "cli/usage.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "support/spelling.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t screen_width = 100;
constexpr std::size_t help_column = 28;
constexpr double boundless = 1e6;  // such a limit only stops nonsense, and is not shown

/// `start`, then `text` wrapped into lines that begin at `column`.
std::string wrapped(std::string start, const std::string& text, std::size_t column) {
  std::string lines;
  if (!start.empty() && start.size() + 2 > column) lines = std::exchange(start, "") + '\n';
  std::string line = fmt::format("{:{}}", start, column);
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() > column && line.size() + 1 + word.size() > screen_width)
      lines += std::exchange(line, std::string(column, ' ')) + '\n';
    line += (line.size() > column ? " " : "") + word;
  }
  return lines + line + '\n';
}

std::string titled(std::string_view title, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n{}:\n{}", title, lines);
}

std::string_view without_dashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

}  // namespace

std::string ArgumentUsage::heading() const {
  if (is_positional()) return name() + (repeatable ? "..." : "");
  return fmt::format("{}{}{}{}", fmt::join(names, ", "), value.empty() ? "" : " ", value,
                     comma_separated ? ",..." : "");
}

std::string ArgumentUsage::description() const {
  std::vector<std::string> facts;
  if (!choices.empty()) facts.push_back(fmt::format("{}", fmt::join(choices, ", ")));
  if (range && range->second < boundless)
    facts.push_back(fmt::format("{} to {}", range->first, range->second));
  if (!default_value.empty()) facts.push_back("default " + default_value);
  if (repeatable && !comma_separated && !is_positional()) facts.emplace_back("may be repeated");
  if (!needs.empty()) facts.push_back(fmt::format("with {}", fmt::join(needs, " and ")));
  return facts.empty() ? help : fmt::format("{} ({})", help, fmt::join(facts, "; "));
}

const CommandUsage* CommandUsage::find_command(std::string_view word) const {
  const auto found = std::ranges::find(commands, word, &CommandUsage::name);
  return found == commands.end() ? nullptr : &*found;
}

const ArgumentUsage* CommandUsage::find_flag(std::string_view word) const {
  for (const ArgumentUsage& argument : arguments) {
    if (!argument.is_positional() && std::ranges::count(argument.names, word) > 0) return &argument;
  }
  return nullptr;
}

std::string CommandUsage::synopsis() const {
  std::string text = full_name + (commands.empty() ? "" : " COMMAND");
  for (const ArgumentUsage& argument : arguments) {
    if (argument.is_positional()) {
      text += argument.required ? " " + argument.heading() : fmt::format(" [{}]", argument.heading());
    } else if (argument.required) {
      text += fmt::format(" {} {}", argument.names.front(), argument.value);
    }
  }
  return text + " [OPTION...]" + (takes_command ? " -- COMMAND..." : "");
}

std::vector<const CommandUsage*> CommandUsage::all() const {
  if (summary.empty()) return {};
  std::vector<const CommandUsage*> found{this};
  for (const CommandUsage& command : commands) std::ranges::copy(command.all(), std::back_inserter(found));
  return found;
}

std::string help_text(const CommandUsage& command) {
  std::string commands;
  for (const CommandUsage& below : command.commands) {
    if (!below.summary.empty()) commands += wrapped("  " + below.name, below.summary, help_column / 2);
  }
  std::string positionals;
  std::string flags;
  std::string common;
  for (const ArgumentUsage& argument : command.arguments) {
    std::string& section = argument.is_positional() ? positionals : argument.common ? common : flags;
    section += wrapped("  " + argument.heading(), argument.description(), help_column);
  }
  std::string examples;
  for (const std::string& example : command.examples) examples += fmt::format("  {}\n", example);
  return fmt::format("{}\n\nUsage: {}\n{}{}{}{}{}", command.summary, command.synopsis(),
                     titled("Commands", commands), titled("Arguments", positionals),
                     titled("Options", flags + common), titled("Examples", examples),
                     command.notes.empty() ? "" : '\n' + wrapped("", command.notes, 0));
}

std::string advice_on(std::string_view word, const CommandUsage& command) {
  if (command.takes_command && !word.starts_with('-')) return "put -- before the command to run";
  std::vector<std::string_view> names;
  for (const CommandUsage& below : command.commands) {
    if (!below.summary.empty()) names.emplace_back(below.name);
  }
  for (const ArgumentUsage& argument : command.arguments) {
    if (!argument.is_positional() && (word.starts_with('-') || !command.commands.empty()))
      names.emplace_back(argument.name());
  }
  if (word == "-o" || word == "--output") {
    const auto out =
        std::ranges::find_if(names, [](std::string_view name) { return name.starts_with("--out"); });
    return out == names.end() ? "redirect the output, with --json for JSON"
                              : fmt::format("did you mean '{}'?", *out);
  }
  const std::string_view stem = without_dashes(word.substr(0, word.find('=')));
  const auto shares_stem = [&](std::string_view name) {
    return without_dashes(name).starts_with(stem) || stem.starts_with(without_dashes(name));
  };
  if (std::ranges::count_if(names, shares_stem) == 1)
    return fmt::format("did you mean '{}'?", *std::ranges::find_if(names, shares_stem));
  std::string nearest = suggest(word, names);
  return nearest.ends_with('?') ? nearest : fmt::format("see `{} --help`", command.full_name);
}

}  // namespace weft::cli
