#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/usage.hpp"
#include "cli/value_kinds.hpp"

namespace weft::cli {
namespace {

constexpr std::string_view manual_opening = R"(.SH DESCRIPTION
Weft emulates the InfiniBand and SNMP devices of a generated or captured supercomputer network,
runs discovery against them and scores it, computes routes in parallel,
and judges any routing for balance and deadlock freedom.
The same input and seed give the same result at any thread count.
Progress and warnings go to standard error.
)";

constexpr std::string_view manual_ending = R"(.SH EXIT STATUS
.TP
.B 0
All is well.
.TP
.B 1
A verdict or an expectation failed.
.TP
.B 2
Bad input or usage.
With \fB\-\-json\fR, standard output holds one object with the key \fBerror\fR.
.SH ENVIRONMENT
.TP
.B WEFT_CAPTURES
The folder that a scenario's path may start at.
.TP
.BR WEFT_IB_SOCKET ", " WEFT_IB_ATTACH
The emulator's socket, and where a program attaches; \fBweft exec\fR sets them.
.TP
.BR WEFT_AGENT ", " WEFT_AGENT_PORT
One emulated SNMP agent, and the port of all; \fBweft exec\fR sets them.
.TP
.B WEFT_SNMP_*
SNMP credentials, in place of \fB\-\-credentials\fR: a variable for each key of that file, such as
.BR WEFT_SNMP_COMMUNITY .
.SH FILES
These lie below the prefix that Weft is installed in, such as
.IR /usr .
.TP
.I share/doc/weft/
The full manual, with guides.
.TP
.IR share/weft/scenarios/ ", " share/weft/examples/
Scenarios to run, and the files of the guides.
.TP
.I share/weft/schemas/
JSON Schemas of the files that users write.
.SH SEE ALSO
.BR ibnetdiscover (8),
.BR opensm (8),
.BR snmpwalk (1)
)";

/// One line of roff that shows `text` as it is, but for `quoted` words, which become bold.
std::string roff_line(std::string_view text) {
  std::string line = text.starts_with('.') ? "\\&" : "";
  bool bold = false;
  for (const char letter : text) {
    if (letter == '`') bold = !bold;
    line += letter == '`'    ? (bold ? "\\fB" : "\\fR")
            : letter == '\\' ? "\\e"
            : letter == '-'  ? "\\-"
            : letter == '\'' ? "\\(aq"
                             : std::string(1, letter);
  }
  return line + '\n';
}

std::string roff_item(const std::string& heading, const std::string& text) {
  return ".TP\n" + roff_line('`' + heading + '`') + roff_line(text.empty() ? " " : text);
}

std::string roff_arguments(const CommandUsage& command, bool common) {
  std::string text;
  for (const ArgumentUsage& argument : command.arguments) {
    if (argument.common == common) text += roff_item(argument.heading(), argument.description());
  }
  return text;
}

/// Filled with a hanging indent, so that a long example still fits the page.
std::string roff_examples(const CommandUsage& command) {
  std::string text;
  for (const std::string& example : command.examples)
    text += ".in +4n\n.ti -2n\n" + roff_line(example) + ".in\n";
  return ".PP\n" + text;
}

std::string roff_command(const CommandUsage& command) {
  return fmt::format(".SS {}{}{}{}{}", roff_line(command.synopsis()), roff_line(command.summary + '.'),
                     command.notes.empty() ? "" : roff_line(command.notes), roff_arguments(command, false),
                     roff_examples(command));
}

std::string roff_values(const ValueKind& kind) {
  std::string text = fmt::format(".SS {}\n{}", kind.name, roff_line(kind.meaning));
  for (const Word& word : kind.words()) {
    const std::string keys = word.keys.empty() ? "" : fmt::format("keys: `{}`", word.keys);
    text += roff_item(word.text, fmt::format("{}{}{}", keys, keys.empty() || word.summary.empty() ? "" : "; ",
                                             word.summary));
  }
  return text;
}

}  // namespace

std::string manual_page(const CommandUsage& weft, const std::string& release) {
  std::string commands;
  std::string common;
  for (const CommandUsage* command : weft.all()) {
    if (!command->commands.empty()) continue;
    commands += roff_command(*command);
    common = roff_arguments(*command, true);
  }
  std::string values;
  for (const ValueKind& kind : value_kinds()) {
    if (!kind.meaning.empty()) values += roff_values(kind);
  }
  // Without hyphenation, as a split flag would mislead.
  return fmt::format(
      ".TH WEFT 1 \"\" \"Weft {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nweft \\- fabric simulator and routing test harness\n"
      ".SH SYNOPSIS\n{}{}{}.SH OPTIONS\n{}Every command takes these:\n{}.SH COMMANDS\n{}.SH VALUES\n{}{}",
      release, roff_line('`' + weft.synopsis() + '`'), manual_opening, roff_examples(weft),
      roff_arguments(weft, false) + ".PP\n", common, commands, values, manual_ending);
}

}  // namespace weft::cli
