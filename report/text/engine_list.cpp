#include "report/text/engine_list.hpp"

#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"
#include "routing/verify/deadlock_freedom.hpp"
#include "support/json.hpp"

namespace weft {

Rendered render(std::span<const Engine> list) {
  std::vector<TextRow> rows{{"engine", "deadlock-free", "method"}};
  Json entries = Json::array();
  for (const Engine& engine : list) {
    const ByLevelUse<bool> promises{engine.promises_deadlock_freedom, engine.promises_connections,
                                    engine.promises_level0};
    rows.push_back({std::string(engine.name),
                    promises.own ? to_string(all_or_none(promises)) : "not promised",
                    std::string(engine.summary)});
    entries.push_back({{"name", engine.name},
                       {"summary", engine.summary},
                       {"promises_deadlock_freedom", promises.own},
                       {"promises_deadlock_freedom_connections", promises.connections},
                       {"promises_deadlock_freedom_level0", promises.level0}});
  }
  return {text_table(rows), json_text({{"default", default_engine}, {"engines", entries}})};
}

}  // namespace weft
