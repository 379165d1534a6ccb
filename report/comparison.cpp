#include "report/comparison.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "report/text_table.hpp"
#include "report/verdict.hpp"

namespace weft {
namespace {

TextRow figures(const std::string& name, const Judgement& judgement) {
  const Verdict& verdict = judgement.verdict;
  TextRow row{name,
              judgement.route_seconds ? fmt::format("{:.3f}", *judgement.route_seconds) : "-",
              with_commas(verdict.unreachable),
              to_string(verdict.safe),
              judgement.assumes_one_lane && verdict.lanes <= 1
                  ? "1 assumed"
                  : fmt::format("{} ({})", verdict.lanes, verdict.lanes_hosts),
              fmt::format("{:.4f}", verdict.stretch),
              with_commas(verdict.max_load),
              fmt::format("{:.1f}", verdict.mean_shortest_load),
              verdict.ebb.bisections > 0
                  ? fmt::format("{:.4f} +/- {:.4f}", verdict.ebb.mean, verdict.ebb.margin)
                  : "-"};
  if (verdict.max_rate_load) row.push_back(with_commas(std::llround(verdict.max_rate_load->load)));
  return row;
}

/// What the columns do not show.
std::string notes(const Contender& contender) {
  if (!contender.judgement) return fmt::format("{}: {}\n", contender.name, contender.failure);
  const Judgement& judgement = *contender.judgement;
  std::string text;
  const auto note = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) text += fmt::format("{}: {}: {}\n", contender.name, what, with_commas(count));
  };
  note(judgement.verdict.unreachable_other, "unreachable pairs other than host to host");
  note(judgement.damaged.size(), "switches whose table is damaged or absent");
  note(judgement.starved_lanes.size(), "lanes in use without an arbitration weight");
  return text;
}

}  // namespace

Rendered render(const Fabric& fabric, const std::vector<Contender>& contenders) {
  std::vector<TextRow> rows{{"routing", "seconds", "unreachable", "deadlock-free", "lanes (hosts)", "stretch",
                             "max load", "lower bound", "bisection bandwidth"}};
  const std::size_t columns = rows[0].size();
  std::string below;
  Json results = Json::array();
  for (const Contender& contender : contenders) {
    Json& entry = results.emplace_back(Json{{"name", contender.name}});
    if (contender.judgement) {
      rows.push_back(figures(contender.name, *contender.judgement));
      if (rows.back().size() > columns) rows[0].resize(columns + 1, "max load by rate");
      entry.update(judgement_json(fabric, *contender.judgement));
    } else {
      rows.push_back({contender.name, "failed"});
      entry["error"] = contender.failure;
    }
    below += notes(contender);
  }
  return {
      fmt::format("{}\n\n{}{}{}", fabric_summary(fabric), text_table(rows), below.empty() ? "" : "\n", below),
      json_text({{"fabric", fabric.name()}, {"results", results}})};
}

}  // namespace weft
