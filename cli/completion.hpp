// Completes a command line. The scripts in shells/ only hand over the words and show the answer.
#pragma once

#include "cli/usage.hpp"
#include "cli/value_kinds.hpp"
#include "report/text/rendered.hpp"

namespace weft::cli {

struct Completion {
  std::vector<Word> words;    // whole replacements for the last word
  Paths paths = Paths::None;  // what the shell should add to them
};

/// `words` are those after "weft". The last, perhaps empty, is being typed.
Completion complete(const CommandUsage& weft, std::vector<std::string> words);

/// As text: "none", "files" or "folders", then a line for each word, with its summary after a blank.
Rendered render_completion(const Completion& completion);

}  // namespace weft::cli
