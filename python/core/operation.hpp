// An operation is to the module what a command is to the program: a list of fields, and what to do once they
// are set.
#pragma once

#include "python/core/values.hpp"
#include "support/cancellation.hpp"
#include "support/fields.hpp"

namespace weft::python {

struct Call : Operands {
  std::function<bool(std::string_view key)> is_given;
  /// Sets the fields from the keywords once more: for those that override a file.
  std::function<void()> read_keywords;
};

struct Operation {
  Fields fields;
  std::function<Outcome(const Call&)> run;
};

#define WEFT_OPERATION(name) Operation prepare_##name();
#include "python/core/operations.def"
#undef WEFT_OPERATION

/// The operation's fields as JSON, with `threads`, which all have.
std::string describe_operation(std::string_view name);

/// `keywords` is a JSON object. Errors become the outcome's ending.
Outcome run_operation(std::string_view name, const std::string& keywords, const Operands& operands,
                      Cancellation& cancellation);

/// The warnings, marked true, and progress reports of all threads since the last call.
std::vector<std::pair<bool, std::string>> take_messages();
/// What the command does at its start. Weft finds its other files from the place of that command.
void set_up(const std::string& command);

}  // namespace weft::python
