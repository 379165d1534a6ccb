#include "report/text/rendered.hpp"

#include <nlohmann/json.hpp>

#include "report/text/document.hpp"
#include "support/json.hpp"

namespace weft {

Rendered rendered(Document document, std::string json) {
  return {document.text(), std::move(json), std::make_shared<const Document>(std::move(document))};
}

std::string error_json(const std::string& message) { return json_text({{"error", message}}); }

}  // namespace weft
