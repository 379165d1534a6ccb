#include "report/text/comparison.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "analysis/verdict_figures.hpp"
#include "report/text/text_table.hpp"
#include "report/text/verdict.hpp"

namespace weft {
namespace {

/// The balance of several routings among the same hosts, as the last columns of a table.
class BalanceTable {
 public:
  BalanceTable(const Fabric& fabric, const std::vector<analysis::Contender>& contenders, TextRow headings)
      : fabric_(fabric), rows_{std::move(headings)} {
    has_groups_ = std::ranges::any_of(contenders, [](const analysis::Contender& contender) {
      return contender.checked && contender.checked->verdict.forwarding != ForwardingMode::Static;
    });
    if (has_groups_)
      rows_[0].insert(rows_[0].end(), {"forwarding", analysis::balance_label("max_even_split_load")});
    for (const char* name : {"stretch", "max_load", "max_load_bound", "max_load_gap", "ebb"})
      rows_[0].push_back(analysis::balance_label(name));
  }

  void add(TextRow row) { rows_.push_back(std::move(row)); }

  void add(TextRow row, const Balance& balance, ForwardingMode forwarding) {
    if (has_groups_)
      row.insert(row.end(), {std::string(to_string(forwarding)),
                             with_commas(std::llround(balance.max_even_split.load))});
    row.insert(row.end(), {fmt::format("{:.4f}", balance.stretch), with_commas(balance.max_load),
                           with_commas(balance.bound.load),
                           balance.max_load > 0 ? analysis::gap_text(analysis::load_gap(balance)) : "-",
                           balance.ebb.bisections > 0
                               ? fmt::format("{:.4f} +/- {:.4f}", balance.ebb.mean, balance.ebb.margin)
                               : "-"});
    if (balance.max_rate_load) {
      row.push_back(with_commas(std::llround(balance.max_rate_load->load)));
      rows_[0].resize(row.size(), analysis::balance_label("max_rate_load"));
    }
    add(std::move(row));
    if (balance.max_load == 0) return;
    const std::string cut = fmt::format("The bound of {} is set by {}.\n", with_commas(balance.bound.load),
                                        cut_text(fabric_, balance.bound));
    if (cuts_.find(cut) == std::string::npos) cuts_ += cut;
  }

  Document table() const { return doc::table(rows_); }
  std::string cuts() const { return (cuts_.empty() ? "" : "\n") + cuts_; }

 private:
  const Fabric& fabric_;
  std::vector<TextRow> rows_;
  std::string cuts_;
  bool has_groups_ = false;
};

TextRow safety_cells(const std::string& name, const analysis::CheckedRouting& checked) {
  const Verdict& verdict = checked.verdict;
  return {name, checked.route_seconds ? fmt::format("{:.3f}", *checked.route_seconds) : "-",
          with_commas(verdict.unreachable), to_string(verdict.safe),
          checked.assumes_one_lane && verdict.lanes <= 1
              ? "1 assumed"
              : fmt::format("{} ({})", verdict.lanes, verdict.lanes_hosts)};
}

/// Empty without compute nodes.
Document compute_table(const Fabric& fabric, const std::vector<analysis::Contender>& contenders) {
  BalanceTable table(fabric, contenders, {"routing", "unreachable"});
  std::optional<std::uint64_t> hosts;
  for (const analysis::Contender& contender : contenders) {
    if (!contender.checked) continue;
    if (const auto& compute = contender.checked->verdict.among_compute_nodes) {
      table.add({contender.name, with_commas(compute->unreachable)}, *compute,
                contender.checked->verdict.forwarding);
      hosts = compute->hosts;
    }
  }
  if (!hosts) return {};
  return doc::heading(
             fmt::format("\nAmong the compute nodes alone, {} of the hosts:\n\n", with_commas(*hosts))) +
         table.table() + table.cuts();
}

/// What the columns do not show.
std::string notes(const analysis::Contender& contender) {
  if (!contender.checked) return fmt::format("{}: {}\n", contender.name, contender.failure);
  const analysis::CheckedRouting& checked = *contender.checked;
  std::string text;
  const auto note = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) text += fmt::format("{}: {}: {}\n", contender.name, what, with_commas(count));
  };
  note(checked.verdict.unreachable - checked.verdict.disconnected,
       "host pairs that the tables lose, and that its load and bound leave out");
  note(checked.verdict.unreachable_other, "unreachable pairs other than host to host");
  note(checked.verdict.lossy.all, "routes that some ports of their groups lose");
  note(checked.damaged.size(), "switches whose table is damaged or absent");
  note(checked.unknown_levels.all, "routes that had no path record, and are judged on SL 0");
  note(checked.starved_lanes.size(), "lanes in use without an arbitration weight");
  if (!checked.verdict.safe_between_hosts() && !checked.verdict.credit_loop_hosts &&
      checked.verdict.multicast_groups > 0 && checked.verdict.forwarding_loops == 0)
    text += contender.name +
            ": on their own SLs, its host routes make a credit loop only together with multicast\n";
  if (checked.verdict.forwarding == ForwardingMode::Adaptive && checked.verdict.ebb.bisections > 0)
    text += contender.name +
            ": its bandwidth is that of an ideal split, and its max load that of its static ports\n";
  return text;
}

}  // namespace

Rendered render(const Fabric& fabric, const std::vector<analysis::Contender>& contenders) {
  BalanceTable table(fabric, contenders,
                     {"routing", "seconds", "unreachable", "deadlock-free", "lanes (hosts)"});
  Document below;
  Json results = Json::array();
  for (const analysis::Contender& contender : contenders) {
    Json& entry = results.emplace_back(Json{{"name", contender.name}});
    if (contender.checked) {
      table.add(safety_cells(contender.name, *contender.checked), contender.checked->verdict,
                contender.checked->verdict.forwarding);
      entry.update(checked_routing_json(fabric, *contender.checked));
    } else {
      table.add({contender.name, "failed"});
      entry["error"] = contender.failure;
    }
    below += contender.checked ? Document(notes(contender)) : doc::headline(notes(contender), Tone::Bad);
  }
  Document routings = table.table();
  routings.last().topic = DocumentBlock::Topic::Routings;
  for (std::size_t i = 0; i < contenders.size(); ++i)
    routings.last().rows[i + 1].tone = contenders[i].checked ? check_tone(*contenders[i].checked) : Tone::Bad;
  return rendered(doc::heading(fabric_summary(fabric) + "\n\n") + routings + table.cuts() +
                      (below.text().empty() ? "" : "\n") + below + compute_table(fabric, contenders),
                  json_text({{"fabric", fabric.name()}, {"results", results}}));
}

}  // namespace weft
