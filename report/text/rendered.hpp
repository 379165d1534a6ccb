#pragma once

#include <memory>
#include <string>

namespace weft {

struct Document;

/// A command's result. `--json` chooses which form is printed.
struct Rendered {
  std::string text;
  std::string json;
  std::shared_ptr<const Document> document;  // what the text was made from, if the command can write a page
};

Rendered rendered(Document document, std::string json);

/// What `--json` prints when a command fails: {"error": message}.
std::string error_json(const std::string& message);

}  // namespace weft
