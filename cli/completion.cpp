#include "cli/completion.hpp"

#include <algorithm>
#include <sstream>

namespace weft::cli {
namespace {

/// Adds `kept` + `word` if that continues what is typed.
void offer(Completion& completion, const std::string& typed, const std::string& kept, Word word) {
  word.text.insert(0, kept);
  if (word.text.starts_with(typed) && word.text.find_first_of(" \n") == std::string::npos)
    completion.words.push_back(std::move(word));
}

/// The value starts at `start` within `typed`, which may be "--flag=value".
Completion complete_value(const ArgumentUsage& argument, const std::string& typed, std::size_t start) {
  Completion completion;
  std::vector<Word> words;
  words.reserve(argument.choices.size());
  for (const std::string& choice : argument.choices) words.push_back({choice});
  for (const ValueKind& kind : value_kinds()) {
    if (kind.name != argument.value) continue;
    completion.paths = kind.paths;
    if (kind.words != nullptr) words = kind.words();
  }
  const std::string to_comma = typed.substr(0, std::max(start, typed.rfind(',') + 1));
  const std::string kept = argument.comma_separated ? to_comma : typed.substr(0, start);
  for (const Word& word : words) {
    const std::string with_colon = kept + word.text + ':';
    if (!typed.starts_with(with_colon)) {
      offer(completion, typed, kept, word);
      continue;
    }
    completion.paths = Paths::None;
    std::istringstream keys(word.keys);
    for (std::string key; keys >> key;)
      offer(completion, typed, to_comma.size() > with_colon.size() ? to_comma : with_colon, {key + '='});
  }
  return completion;
}

const ArgumentUsage* positional_at(const CommandUsage& command, std::size_t place) {
  for (const ArgumentUsage& argument : command.arguments) {
    if (argument.is_positional() && (place-- == 0 || argument.repeatable)) return &argument;
  }
  return nullptr;
}

}  // namespace

Completion complete(const CommandUsage& weft, std::vector<std::string> words) {
  if (words.empty()) words.emplace_back();
  const std::string typed = std::move(words.back());
  words.pop_back();

  const CommandUsage* command = &weft;
  const ArgumentUsage* awaited = nullptr;  // a flag whose value comes next
  std::size_t positionals = 0;
  for (const std::string& word : words) {
    if (std::exchange(awaited, nullptr) != nullptr) continue;
    if (const ArgumentUsage* flag = command->find_flag(word)) {
      if (!flag->value.empty()) awaited = flag;
    } else if (const CommandUsage* below = command->find_command(word)) {
      command = below;
    } else if (!word.starts_with('-')) {
      ++positionals;
    }
  }

  if (awaited != nullptr) return complete_value(*awaited, typed, 0);
  if (const std::size_t equals = typed.find('='); equals != std::string::npos && typed.starts_with('-')) {
    const ArgumentUsage* flag = command->find_flag(typed.substr(0, equals));
    return flag == nullptr ? Completion() : complete_value(*flag, typed, equals + 1);
  }
  const ArgumentUsage* positional = positional_at(*command, positionals);
  if (positional != nullptr && !typed.starts_with('-')) return complete_value(*positional, typed, 0);

  Completion completion;
  for (const CommandUsage& below : command->commands) {
    if (!below.summary.empty()) offer(completion, typed, "", {below.name, below.summary});
  }
  if (!command->commands.empty() && !typed.starts_with('-')) return completion;
  for (const ArgumentUsage& argument : command->arguments) {
    if (!argument.is_positional()) offer(completion, typed, "", {argument.name(), argument.help});
  }
  return completion;
}

}  // namespace weft::cli
