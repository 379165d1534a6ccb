#include "cli/command.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <optional>
#include <type_traits>

#include <CLI/CLI.hpp>

#include "cli/outputs.hpp"
#include "cli/usage.hpp"
#include "report/text/text_table.hpp"
#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/log.hpp"
#include "support/spelling.hpp"
#include "support/threads.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t most_warnings_kept = 10'000;  // a server may warn for days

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

/// A share may also be given in percent.
void require_range(CLI::Option& option, ValueRange range, bool is_share) {
  option.transform([=](const std::string& text) {
    const bool in_percent = is_share && text.ends_with('%');
    const double unit = in_percent ? 100 : 1;
    double value = 0;
    if (!CLI::detail::lexical_cast(text.substr(0, text.size() - (in_percent ? 1 : 0)), value))
      return text;  // which its type then refuses
    if (!(value / unit >= range.least && value / unit <= range.most))
      throw CLI::ValidationError(fmt::format("{0} is not between {1:.10g}{3} and {2:.10g}{3}", text,
                                             range.least * unit, range.most * unit, in_percent ? "%" : ""));
    return in_percent ? fmt::format("{}", value / unit) : text;
  });
}

void require_choice(CLI::Option& option, const std::vector<std::string>& names) {
  option.check([names](const std::string& text) {
    if (std::ranges::count(names, text) > 0) return std::string();
    return fmt::format("unknown value '{}'; {}", text, suggest(text, {names.begin(), names.end()}));
  });
}

/// Sets what the value's type decides of its usage.
template <class T>
CLI::Option* add_option(CLI::App& app, const Field& field, T* value, ArgumentUsage& usage) {
  if constexpr (std::is_same_v<T, bool>) {
    return app.add_flag(field.flag(), *value);
  } else {
    CLI::Option* option = app.add_option(field.flag(), *value);
    if constexpr (holds_whole_number<T>) option->transform(CLI::Validator(require_decimal, ""));
    usage.repeatable = requires { value->emplace_back(); };
    usage.value = field.form.kind;
    if (usage.value.empty())
      usage.value = field.is_positional() ? field.key : holds_whole_number<T> ? "N" : "NUMBER";
    usage.default_value = CLI::detail::join(field.words());
    if (usage.default_value == "0") usage.default_value.clear();
    return option;
  }
}

CLI::Option* add_option(CLI::App& /*app*/, const Field& field, const JsonReader& /*read*/,
                        ArgumentUsage& /*usage*/) {
  throw std::logic_error(field.key + " cannot be a flag");
}

std::string last_name(const Field& field) { return CLI::detail::split(field.flag(), ',').back(); }

}  // namespace

void Console::show(const Rendered& result) const {
  const std::string text = json ? result.json : printable(result.text);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

Field fabric_argument(std::string& fabric) {
  return {"FABRIC", &fabric, "A fabric file, or a spec such as torus:dims=6x6x6,hosts=4", {.required = true}};
}

struct Command::Invocation {
  Console console;
  unsigned threads = 0;
  Fields fields;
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
  usage_->arguments.push_back({.names = {"-h", "--help"}, .help = "Print this help", .common = true});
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

void Command::declare(const Field& field, bool common) const {
  const FieldForm& form = field.form;
  ArgumentUsage& usage =
      usage_->arguments.emplace_back(ArgumentUsage{.names = CLI::detail::split(field.flag(), ','),
                                                   .help = field.help,
                                                   .choices = form.choices,
                                                   .required = form.required,
                                                   .comma_separated = form.commas,
                                                   .common = common});
  CLI::Option& option =
      *std::visit([&](const auto& value) { return add_option(*app_, field, value, usage); }, field.value);
  option.required(form.required);
  if (usage.repeatable && !field.is_positional())
    option.allow_extra_args(false);  // so positionals may follow
  if (form.commas) option.delimiter(',');
  if (!form.choices.empty()) require_choice(option, form.choices);
  if (form.range == ValueRange{}) return;
  usage.range = {form.range.least, form.range.most};
  require_range(option, form.range, form.kind == "SHARE");
}

bool Command::is_given(const Field& field) const { return app_->count(last_name(field)) > 0; }

void Command::words_after_dashes(std::vector<std::string>& words) const {
  usage_->takes_command = true;
  invocation_->words_by_command[app_->get_name()] = &words;
}

void Command::on_run(Fields fields, Action action) const {
  for (const Field& field : fields) declare(field);
  auto usage = std::prev(usage_->arguments.end(), std::ssize(fields));
  for (const Field& field : fields) {
    CLI::Option* option = app_->get_option(last_name(field));
    for (const std::string& key : field.form.excludes)
      option->excludes(app_->get_option(last_name(field_of(fields, key))));
    for (const std::string& key : field.form.needs)
      option->needs(app_->get_option(usage->needs.emplace_back(last_name(field_of(fields, key)))));
    ++usage;
  }
  declare({"json", &invocation_->console.json, "Print the result, or the error, as one JSON object"}, true);
  declare({"threads",
           &invocation_->threads,
           "Threads to compute with; one a core by default",
           {.range = {1, max_threads}}},
          true);
  app_->callback([invocation = invocation_, declared = std::move(fields), chosen = std::move(action)] {
    invocation->fields = declared;
    invocation->action = chosen;
  });
}

void Command::on_show(Fields fields, std::function<Rendered()> result) const {
  on_run(std::move(fields), [make = std::move(result)](const Console& console) {
    console.show(make());
    return ExitStatus::Fine;
  });
}

ExitStatus Command::execute(int argc, char** argv, void (*declare_all)(const Command&)) {
  Invocation invocation;
  set_log_sink([warnings = invocation.console.warnings](LogLevel level, std::string_view message) {
    if (level == LogLevel::Warning && warnings->size() < most_warnings_kept) warnings->emplace_back(message);
    print_error_line(level == LogLevel::Warning ? "warning: " : "", message);
  });
  CommandUsage usage{"weft", "weft", "Weft: a fabric simulator and routing test harness"};
  CLI::App app("", "weft");
  try {
    const Command weft(&app, &usage, &invocation);
    app.set_version_flag("--version", fmt::format("weft {}", version));
    usage.arguments.push_back({{"--version"}, "Print Weft's version"});
    declare_all(weft);
    argc = invocation.take_words(argc, argv);
    app.parse(argc, argv);
    const InputGuard guard;
    check_outputs(invocation.fields);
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
