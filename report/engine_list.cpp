#include "report/engine_list.hpp"

#include <nlohmann/json.hpp>

#include "report/text_table.hpp"
#include "support/json.hpp"

namespace weft {

Rendered render(std::span<const Engine> list) {
  std::vector<TextRow> rows{{"engine", "deadlock-free", "method"}};
  Json entries = Json::array();
  for (const Engine& engine : list) {
    rows.push_back({std::string(engine.name), engine.promises_deadlock_freedom ? "yes" : "not promised",
                    std::string(engine.summary)});
    entries.push_back({{"name", engine.name},
                       {"summary", engine.summary},
                       {"promises_deadlock_freedom", engine.promises_deadlock_freedom}});
  }
  return {text_table(rows), json_text({{"default", default_engine}, {"engines", entries}})};
}

}  // namespace weft
