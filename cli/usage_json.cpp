// The command tree and completions, for programs.
#include <array>

#include <nlohmann/json.hpp>

#include "cli/completion.hpp"
#include "support/json.hpp"

namespace weft::cli {
namespace {

Json argument_json(const ArgumentUsage& argument) {
  const auto text_or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"names", argument.names},
          {"help", argument.help},
          {"value", text_or_null(argument.value)},
          {"default", text_or_null(argument.default_value)},
          {"range", argument.range ? Json(*argument.range) : Json()},
          {"choices", argument.choices},
          {"needs", argument.needs},
          {"required", argument.required},
          {"repeatable", argument.repeatable},
          {"comma_separated", argument.comma_separated}};
}

}  // namespace

std::string usage_json(const CommandUsage& weft) {
  Json commands = Json::array();
  for (const CommandUsage* command : weft.all()) {
    Json arguments = Json::array();
    for (const ArgumentUsage& argument : command->arguments) arguments.push_back(argument_json(argument));
    commands.push_back({{"name", command->full_name},
                        {"summary", command->summary},
                        {"synopsis", command->synopsis()},
                        {"arguments", std::move(arguments)},
                        {"examples", command->examples}});
  }
  return json_text({{"format", "weft-commands"}, {"version", 1}, {"commands", std::move(commands)}});
}

Rendered render_completion(const Completion& completion) {
  const std::string paths =
      std::array{"none", "files", "folders"}.at(static_cast<std::size_t>(completion.paths));
  std::string text = paths + '\n';
  Json words = Json::array();
  for (const Word& word : completion.words) {
    text += word.text + ' ' + word.summary + '\n';
    words.push_back(word.text);
  }
  return {text, json_text({{"paths", paths}, {"words", std::move(words)}})};
}

}  // namespace weft::cli
