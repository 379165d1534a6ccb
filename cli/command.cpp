#include "cli/command.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <optional>
#include <type_traits>

#include <CLI/CLI.hpp>

#include "report/text_table.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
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

Option Option::required() const { return Option(option_->required()); }
Option Option::range(double least, double most) const {
  const auto check = [=](const std::string& text) {
    double value = 0;
    const bool within = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
    return within ? std::string() : fmt::format("{} is not between {} and {}", text, least, most);
  };
  return Option(option_->check(check, fmt::format("{}..{}", least, most)));
}
Option Option::choices(const std::vector<std::string>& names) const {
  return Option(option_->check(CLI::IsMember(names)));
}
Option Option::repeatable() const { return Option(option_->allow_extra_args(false)); }
Option Option::comma_separated() const { return Option(option_->allow_extra_args(false)->delimiter(',')); }
Option Option::excludes(Option other) const { return Option(option_->excludes(other.option_)); }
Option Option::needs(Option other) const { return Option(option_->needs(other.option_)); }
Option Option::value_name(const std::string& name) const { return Option(option_->type_name(name)); }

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

Command Command::subcommand(const std::string& name, const std::string& summary) const {
  app_->require_subcommand(1);
  return {app_->add_subcommand(name, summary)->require_subcommand(0, 1), invocation_};
}

void Command::examples(const std::string& lines) const { app_->footer("Examples:\n" + lines); }

template <class T>
Option Command::option(const std::string& name, T& value, const std::string& help) const {
  CLI::Option* added = app_->add_option(name, value, help);
  if (value != T{}) added->capture_default_str();
  if constexpr (holds_whole_number<T>) added->transform(CLI::Validator(require_decimal, ""));
  return Option(added);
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
  return Option(app_->add_flag(name, value, help));
}

Option Command::fabric(std::string& value) const {
  return option("FABRIC", value, "A fabric file, or a spec such as torus:dims=6x6x6,hosts=4").required();
}

void Command::words_after_dashes(std::vector<std::string>& words) const {
  invocation_->words_by_command[app_->get_name()] = &words;
}

void Command::on_run(Action action) const {
  flag("--json", invocation_->console.json, "Print the result as one JSON object");
  option("--threads", invocation_->threads, "Threads to compute with; one a core by default")
      .range(1, max_threads);
  app_->callback([invocation = invocation_, chosen = std::move(action)] { invocation->action = chosen; });
}

ExitStatus Command::execute(int argc, char** argv, const std::string& version,
                            void (*declare)(const Command&)) {
  set_log_sink([](LogLevel level, std::string_view message) {
    print_error_line(level == LogLevel::Warning ? "warning: " : "", message);
  });
  Invocation invocation;
  CLI::App app("Weft: a fabric simulator and routing test harness", "weft");
  try {
    app.set_version_flag("--version", "weft " + version);
    declare(Command(&app, &invocation));
    app.parse(invocation.take_words(argc, argv), argv);
    ExitStatus status = ExitStatus::Fine;
    with_threads(invocation.threads, [&] { status = invocation.action(invocation.console); });
    return status;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::Fine;
  } catch (const CLI::ParseError& error) {
    const auto unknown = app.remaining(true);
    const std::string cause =
        unknown.empty() ? error.what() : fmt::format("unexpected '{}'", unknown.front());
    return report_error(invocation.console, cause + "; see --help", ExitStatus::BadInput);
  } catch (const JobFailure& error) {
    return report_error(invocation.console, error.what(), ExitStatus::Failed);
  } catch (const std::exception& error) {
    return report_error(invocation.console, error.what(), ExitStatus::BadInput);
  }
}

}  // namespace weft::cli
