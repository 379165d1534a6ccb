#include "report/text/rendered.hpp"

#include <nlohmann/json.hpp>

#include "support/json.hpp"

namespace weft {

std::string error_json(const std::string& message) { return json_text({{"error", message}}); }

}  // namespace weft
