// How a command declares its arguments. CLI11 does the parsing; only command.cpp pays for its header.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "report/text/rendered.hpp"
#include "support/fields.hpp"

namespace CLI {
class App;
}  // namespace CLI

namespace weft::cli {

struct CommandUsage;

extern const char* const version;

enum class ExitStatus { Fine = 0, Failed = 1, BadInput = 2 };

constexpr ExitStatus status_if(bool passed) { return passed ? ExitStatus::Fine : ExitStatus::Failed; }

/// Standard output, in the form that the user asked for.
struct Console {
  bool json = false;
  /// Those that went to standard error so far, for a page to repeat.
  std::shared_ptr<std::vector<std::string>> warnings = std::make_shared<std::vector<std::string>>();

  void show(const Rendered& result) const;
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

  /// For a top-level command: takes the words after "--" exactly as they are.
  void words_after_dashes(std::vector<std::string>& words) const;

  /// Declares the arguments, to which it adds --json and --threads, and what the command does with them.
  void on_run(Fields fields, Action action) const;
  /// The same for a command that has no verdict: it prints what `result` returns, and exits with status 0.
  void on_show(Fields fields, std::function<Rendered()> result) const;
  /// Whether the command line has the field's flag.
  bool is_given(const Field& field) const;

  /// Parses the command line against what `declare_all` sets up, runs the chosen command and reports errors.
  static ExitStatus execute(int argc, char** argv, void (*declare_all)(const Command&));

 private:
  struct Invocation;
  Command(CLI::App* app, CommandUsage* usage, Invocation* invocation);

  void declare(const Field& field, bool common = false) const;

  CLI::App* app_;
  CommandUsage* usage_;
  Invocation* invocation_;
};

/// The required positional FABRIC.
Field fabric_argument(std::string& fabric);

}  // namespace weft::cli
