// How a command declares its arguments. CLI11 does the parsing; only command.cpp pays for its header.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "report/text/rendered.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace weft::cli {

struct ArgumentUsage;
struct CommandUsage;

extern const char* const version;

enum class ExitStatus { Fine = 0, Failed = 1, BadInput = 2 };

constexpr ExitStatus status_if(bool passed) { return passed ? ExitStatus::Fine : ExitStatus::Failed; }

/// Standard output, in the form that the user asked for.
struct Console {
  bool json = false;
  void show(const Rendered& result) const;
};

class Option {
 public:
  Option(CLI::Option* option, ArgumentUsage* usage) : option_(option), usage_(usage) {}

  Option required() const;
  Option range(double least, double most) const;
  Option choices(const std::vector<std::string>& names) const;
  /// For a list: each use of the flag takes one word, so positionals may follow.
  Option repeatable() const;
  /// As `repeatable`, with the word split at commas.
  Option comma_separated() const;
  Option excludes(Option other) const;
  Option needs(Option other) const;
  /// What the help calls the value. The names in value_kinds.cpp, such as FILE, are also completed.
  Option value_name(const std::string& name) const;
  /// For a value that stays empty unless given, as a file may supply it.
  Option shown_default(const std::string& value) const;

 private:
  CLI::Option* option_;
  ArgumentUsage* usage_;
};

class Command {
 public:
  using Action = std::function<ExitStatus(const Console&)>;

  Command subcommand(const std::string& name, const std::string& summary) const;
  /// Command lines, one a line. A test runs them all.
  void examples(const std::string& lines) const;
  /// Sentences that end the command's help.
  void notes(const std::string& text) const;
  /// All that has been declared for this command and those below it.
  const CommandUsage& usage() const { return *usage_; }

  /// `name` is "--flag", "-f,--flag" or, for a positional, "NAME". `value` holds the default and must outlive
  /// parsing. T is a string, a vector of strings, or an unsigned, uint64_t or double, optional or not.
  template <class T>
  Option option(const std::string& name, T& value, const std::string& help) const;
  Option flag(const std::string& name, bool& value, const std::string& help) const;
  /// The required positional FABRIC.
  Option fabric(std::string& value) const;
  /// --seed
  Option seed(std::uint64_t& value) const;

  /// For a top-level command: takes the words after "--" exactly as they are.
  void words_after_dashes(std::vector<std::string>& words) const;

  /// Adds --json and --threads, and sets what the command does.
  void on_run(Action action) const;

  /// Parses the command line against what `declare` sets up, runs the chosen command and reports errors.
  static ExitStatus execute(int argc, char** argv, void (*declare)(const Command&));

 private:
  struct Invocation;
  Command(CLI::App* app, CommandUsage* usage, Invocation* invocation);

  ArgumentUsage& describe(const std::string& name, const std::string& help) const;

  CLI::App* app_;
  CommandUsage* usage_;
  Invocation* invocation_;
};

}  // namespace weft::cli
