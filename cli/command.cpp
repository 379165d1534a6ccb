#include "cli/command.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <optional>
#include <type_traits>

#include <CLI/CLI.hpp>

#include "cli/usage.hpp"
#include "report/text/text_table.hpp"
#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/log.hpp"
#include "support/spelling.hpp"
#include "support/threads.hpp"

namespace weft::cli {
namespace {

void print_error_line(std::string_view prefix, std::string_view message) {
  std::fputs(fmt::format("{}{}\n", prefix, printable(message)).c_str(), stderr);
}

ExitStatus report_error(const Console& console, const std::string& message, ExitStatus status) {
  print_error_line("weft: ", message);
  if (console.json) std::fputs(error_json(message).c_str(), stdout);
  return status;
}

/// Left to itself, CLI11 wraps -1 round to a huge number and reads 010 as octal.
std::string require_decimal(std::string& text) {
  if (text.empty() || text.size() > 19 || text.find_first_not_of("0123456789") != std::string::npos) {
    return fmt::format("'{}' is not a whole number of up to 19 digits", text);
  }
  text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
  return {};
}

std::string percent_to_share(const std::string& text) {
  double percent = 0;
  const bool is_percent =
      text.ends_with('%') && CLI::detail::lexical_cast(text.substr(0, text.size() - 1), percent);
  return is_percent ? fmt::format("{}", percent / 100) : text;
}

/// The last one that the command line names.
const CommandUsage& named_command(const CLI::App& app, const CommandUsage& usage) {
  const std::vector<CLI::App*> named = app.get_subcommands();
  return named.empty() ? usage
                       : named_command(*named.front(), *usage.find_command(named.front()->get_name()));
}

std::string usage_error(const CLI::ParseError& error, const CLI::App& app, const CommandUsage& command) {
  const std::vector<std::string> unknown = app.remaining(true);
  if (!unknown.empty()) {
    const std::string& word = unknown.front();
    if (word == "--json" || word == "--threads") return fmt::format("{} goes after the command", word);
    return fmt::format("unexpected '{}'; {}", word, advice_on(word, command));
  }
  const std::string cause = command.commands.empty() ? error.what() : "give a command";
  return cause.ends_with('?') ? cause : fmt::format("{}; see `{} --help`", cause, command.full_name);
}

template <class T>
constexpr bool holds_whole_number = std::is_integral_v<T>;
template <class T>
constexpr bool holds_whole_number<std::optional<T>> = std::is_integral_v<T>;

}  // namespace

void Console::show(const Rendered& result) const {
  const std::string text = json ? result.json : printable(result.text);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

Option Option::required() const {
  usage_->required = true;
  return {option_->required(), usage_};
}

Option Option::range(double least, double most) const {
  usage_->range = {least, most};
  const auto check = [=](const std::string& text) {
    double value = 0;
    const bool within = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
    return within ? std::string() : fmt::format("{} is not between {} and {}", text, least, most);
  };
  if (usage_->value == "SHARE") option_->transform(percent_to_share);
  return {option_->check(check), usage_};
}

Option Option::choices(const std::vector<std::string>& names) const {
  usage_->choices = names;
  const auto check = [names](const std::string& text) {
    if (std::ranges::count(names, text) > 0) return std::string();
    return fmt::format("unknown value '{}'; {}", text, suggest(text, {names.begin(), names.end()}));
  };
  return {option_->check(check), usage_};
}

Option Option::repeatable() const { return {option_->allow_extra_args(false), usage_}; }

Option Option::comma_separated() const {
  usage_->comma_separated = true;
  return {option_->allow_extra_args(false)->delimiter(','), usage_};
}

Option Option::excludes(Option other) const { return {option_->excludes(other.option_), usage_}; }

Option Option::needs(Option other) const {
  usage_->needs.push_back(other.usage_->name());
  return {option_->needs(other.option_), usage_};
}

Option Option::value_name(const std::string& name) const {
  usage_->value = name;
  return {option_->type_name(name), usage_};
}

Option Option::shown_default(const std::string& value) const {
  usage_->default_value = value;
  return *this;
}

struct Command::Invocation {
  Console console;
  unsigned threads = 0;
  Action action;
  std::map<std::string, std::vector<std::string>*> words_by_command;

  /// Returns how many arguments are left to parse. CLI11 would read a word such as "[ -f x ]" as a list.
  int take_words(int argc, char** argv) {
    if (argc < 2 || !words_by_command.contains(argv[1])) return argc;
    char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) words_by_command[argv[1]]->assign(dashes + 1, argv + argc);
    return static_cast<int>(dashes - argv);
  }
};

Command::Command(CLI::App* app, CommandUsage* usage, Invocation* invocation)
    : app_(app), usage_(usage), invocation_(invocation) {
  describe("-h,--help", "Print this help").common = true;
}

ArgumentUsage& Command::describe(const std::string& name, const std::string& help) const {
  return usage_->arguments.emplace_back(ArgumentUsage{CLI::detail::split(name, ','), help});
}

Command Command::subcommand(const std::string& name, const std::string& summary) const {
  app_->require_subcommand(1);
  usage_->commands.push_back({name, fmt::format("{} {}", usage_->full_name, name), summary});
  return {app_->add_subcommand(name)->require_subcommand(0, 1), &usage_->commands.back(), invocation_};
}

void Command::examples(const std::string& lines) const {
  for (const std::string& line : CLI::detail::split(lines, '\n'))
    usage_->examples.push_back(CLI::detail::trim_copy(line));
}

void Command::notes(const std::string& text) const { usage_->notes = text; }

template <class T>
Option Command::option(const std::string& name, T& value, const std::string& help) const {
  CLI::Option* added = app_->add_option(name, value);
  if constexpr (holds_whole_number<T>) added->transform(CLI::Validator(require_decimal, ""));
  ArgumentUsage& usage = describe(name, help);
  usage.value = usage.is_positional() ? name : holds_whole_number<T> ? "N" : "VALUE";
  usage.repeatable = std::is_same_v<T, std::vector<std::string>>;
  if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    usage.default_value = CLI::detail::join(value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    if (value != T{}) usage.default_value = fmt::format("{}", value);
  }
  return {added, &usage};
}

using Name = const std::string&;
template Option Command::option(Name, std::string&, Name) const;
template Option Command::option(Name, std::vector<std::string>&, Name) const;
template Option Command::option(Name, unsigned&, Name) const;
template Option Command::option(Name, std::uint64_t&, Name) const;
template Option Command::option(Name, double&, Name) const;
template Option Command::option(Name, std::optional<unsigned>&, Name) const;
template Option Command::option(Name, std::optional<std::uint64_t>&, Name) const;
template Option Command::option(Name, std::optional<double>&, Name) const;

Option Command::flag(const std::string& name, bool& value, const std::string& help) const {
  return {app_->add_flag(name, value), &describe(name, help)};
}

Option Command::fabric(std::string& value) const {
  return option("FABRIC", value, "A fabric file, or a spec such as torus:dims=6x6x6,hosts=4").required();
}

Option Command::seed(std::uint64_t& value) const {
  return option("--seed", value, "Seed of the random choices");
}

void Command::words_after_dashes(std::vector<std::string>& words) const {
  usage_->takes_command = true;
  invocation_->words_by_command[app_->get_name()] = &words;
}

void Command::on_run(Action action) const {
  flag("--json", invocation_->console.json, "Print the result, or the error, as one JSON object");
  usage_->arguments.back().common = true;
  option("--threads", invocation_->threads, "Threads to compute with; one a core by default")
      .range(1, max_threads);
  usage_->arguments.back().common = true;
  app_->callback([invocation = invocation_, chosen = std::move(action)] { invocation->action = chosen; });
}

ExitStatus Command::execute(int argc, char** argv, void (*declare)(const Command&)) {
  set_log_sink([](LogLevel level, std::string_view message) {
    print_error_line(level == LogLevel::Warning ? "warning: " : "", message);
  });
  Invocation invocation;
  CommandUsage usage{"weft", "weft", "Weft: a fabric simulator and routing test harness"};
  CLI::App app("", "weft");
  try {
    const Command weft(&app, &usage, &invocation);
    app.set_version_flag("--version", fmt::format("weft {}", version));
    weft.describe("--version", "Print Weft's version");
    declare(weft);
    argc = invocation.take_words(argc, argv);
    app.parse(argc, argv);
    const InputGuard guard;
    ExitStatus status = ExitStatus::Fine;
    with_threads(invocation.threads, [&] { status = invocation.action(invocation.console); });
    return status;
  } catch (const CLI::CallForHelp&) {
    std::fputs(help_text(named_command(app, usage)).c_str(), stdout);
    return ExitStatus::Fine;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::Fine;
  } catch (const CLI::ParseError& error) {
    // The parser may have stopped before it came to --json.
    const Console console{std::count(argv, argv + argc, std::string_view("--json")) > 0};
    return report_error(console, usage_error(error, app, named_command(app, usage)), ExitStatus::BadInput);
  } catch (const JobFailure& error) {
    return report_error(invocation.console, error.what(), ExitStatus::Failed);
  } catch (const std::exception& error) {
    return report_error(invocation.console, error.what(), ExitStatus::BadInput);
  }
}

}  // namespace weft::cli
