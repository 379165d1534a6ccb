#include "report/text/plan.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/text/figures.hpp"
#include "report/text/text_table.hpp"
#include "support/json_optional.hpp"

namespace weft {
namespace {

using namespace plan;
using report::estimate_json, report::estimate_text;

Json performance_json(const Performance& performance) {
  return {{"gbps", estimate_json(performance.gbps)},
          {"gbps_after_failures", estimate_json(performance.gbps_after_failures)},
          {"shift_gbps", performance.shift_gbps},
          {"lanes", performance.lanes},
          {"max_hops", performance.max_hops},
          {"unreachable", performance.unreachable},
          {"deadlock_free", performance.deadlock_free.own},
          {"deadlock_free_connections", performance.deadlock_free.connections},
          {"deadlock_free_level0", performance.deadlock_free.level0}};
}

Json bill_json(const Bill& bill) {
  Json parts = Json::array();
  for (const PartCount& line : bill.parts) {
    parts.push_back({{"kind", part_kind_names.at(raw(line.part.kind))},
                     {"name", line.part.name},
                     {"count", line.count},
                     {"growth_count", line.for_growth},
                     {"unit_price", line.part.price},
                     {"unit_watts", line.part.watts}});
  }
  return {
      {"cost", bill.cost},   {"growth_cost", bill.growth_cost},         {"watts", bill.watts},
      {"racks", bill.racks}, {"longest_cable_m", bill.longest_cable_m}, {"moved_cables", bill.moved_cables},
      {"parts", parts}};
}

Json design_json(const Design& design) {
  const Structure& structure = design.structure;
  Json entry{{"id", design.id},
             {"family", design.family},
             {"shape", design.shape},
             {"switch", design.model},
             {"standing", standing_names.at(raw(design.standing))},
             {"beaten_by", design.beaten_by.empty() ? Json() : Json(design.beaten_by)},
             {"problems", design.problems},
             {"notes", design.notes},
             {"machines", structure.hosts},
             {"hosts", structure.adapters},
             {"switches", structure.switches},
             {"switches_by_level", structure.switches_by_level},
             {"switch_cables", structure.switch_cables},
             {"leaf_cables", structure.leaf_cables},
             {"free_ports", structure.free_ports},
             {"taper", or_null(structure.taper)},
             {"screened_gbps", or_null(design.screened_gbps)}};
  if (design.bill) entry.update(bill_json(*design.bill));
  if (design.performance) entry.update(performance_json(*design.performance));
  return entry;
}

Json plan_json(const Plan& plan) {
  Json json{{"format", "weft-plan"},
            {"version", 1},
            {"passed", plan.passed()},
            {"currency", plan.currency},
            {"illustrative_prices", plan.illustrative},
            {"engine", plan.needs.engine},
            {"traffic", plan.needs.traffic},
            {"chosen", plan.chosen ? design_json(plan.designs[*plan.chosen]) : Json()},
            {"today", plan.today ? performance_json(*plan.today) : Json()},
            {"written", plan.written},
            {"front", Json::array()},
            {"designs", transformed(plan.designs, design_json)}};
  for (const Design& design : plan.designs) {
    if (design.standing == Standing::Front) json["front"].push_back(design.id);
  }
  return json;
}

std::string whole(double value) { return with_commas(std::llround(value)); }

/// Nothing if `wanted` accepts no design.
std::string design_table(const Plan& plan, std::string_view title,
                         const std::function<bool(const Design&)>& wanted) {
  std::vector<TextRow> rows{
      {"design", "switch", "shape", "switches", "cost", "kW", "Gb/s", "after failures", "worst shift", ""}};
  for (const Design& design : plan.designs) {
    if (!wanted(design)) continue;
    const auto& found = design.performance;
    const std::string screened = design.screened_gbps ? fmt::format("~{:.0f}", *design.screened_gbps) : "-";
    rows.push_back({design.id, design.model, design.shape,
                    fmt::format("{}", fmt::join(design.structure.switches_by_level, "+")),
                    design.bill ? whole(design.bill->cost) : "-",
                    design.bill ? fmt::format("{:.1f}", design.bill->watts / 1000) : "-",
                    found ? fmt::format("{:.1f}", found->gbps.mean) : screened,
                    found ? fmt::format("{:.1f}", found->gbps_after_failures.mean) : "-",
                    found ? fmt::format("{:.1f}", found->shift_gbps) : "-", design.why_not_on_front()});
  }
  return rows.size() == 1 ? "" : fmt::format("{}\n{}\n", title, text_table(rows, "  "));
}

/// For each family that is not on the front: of those that miss fewest limits, the most bandwidth for the
/// money.
std::map<std::string, const Design*> best_by_family(const Plan& plan) {
  const auto merit = [](const Design& design) {
    const double gbps = design.performance ? design.performance->gbps.mean : design.screened_gbps.value_or(0);
    return std::tuple(design.standing == Standing::Front, design.bill.has_value(),
                      -std::ssize(design.problems),
                      design.bill ? gbps / std::max(1.0, design.bill->cost) : 0);
  };
  std::map<std::string, const Design*> best;
  for (const Design& design : plan.designs) {
    const Design*& entry = best[design.family];
    if (!entry || merit(design) > merit(*entry)) entry = &design;
  }
  return best;
}

std::string performance_text(const Performance& performance) {
  return fmt::format(
      "{} Gb/s an adapter, {} after failures, {:.1f} in the worst shift; lanes: {}; most hops: {}",
      estimate_text(performance.gbps, 1), estimate_text(performance.gbps_after_failures, 1),
      performance.shift_gbps, performance.lanes, performance.max_hops);
}

std::string bill_text(const Bill& bill) {
  std::vector<TextRow> rows{{"part", "count", "each", "cost"}};
  const bool grows = std::ranges::any_of(bill.parts, &PartCount::for_growth);
  if (grows) rows[0].emplace_back("later, for growth");
  for (const PartCount& line : bill.parts) {
    rows.push_back({line.part.name, with_commas(line.count), whole(line.part.price),
                    whole(line.part.price * static_cast<double>(line.count)),
                    line.for_growth > 0 ? with_commas(line.for_growth) : ""});
  }
  rows.push_back({"total", "", "", whole(bill.cost), grows ? whole(bill.growth_cost) : ""});
  std::string text = fmt::format("  {:.1f} kW; {} racks; the longest new cable is {} m\n", bill.watts / 1000,
                                 bill.racks, bill.longest_cable_m);
  if (bill.moved_cables > 0)
    text += fmt::format("  {} cables in service move to new switches\n", with_commas(bill.moved_cables));
  return text + '\n' + text_table(rows, "  ");
}

std::string chosen_text(const Design& design) {
  const Structure& structure = design.structure;
  std::string text = fmt::format(
      "{}: {}\n  {} hosts with {} adapters; {} switches with {} cables between them; {} free ports\n",
      design.id, design.shape, with_commas(structure.hosts), with_commas(structure.adapters),
      with_commas(structure.switches), with_commas(structure.switch_cables),
      with_commas(structure.free_ports));
  if (design.performance) text += fmt::format("  {}\n", performance_text(*design.performance));
  for (const std::string& problem : design.problems) text += fmt::format("  FAILS: {}\n", problem);
  for (const std::string& note : design.notes) text += fmt::format("  note: {}\n", note);
  if (!design.beaten_by.empty())
    text += fmt::format("  {} is as good or better in all four measures\n", design.beaten_by);
  return text + (design.bill ? bill_text(*design.bill) : "") + '\n';
}

std::string legend(const Plan& plan) {
  const Requirements& needs = plan.needs;
  const auto count = [&](Standing standing) {
    return std::ranges::count(plan.designs, standing, &Design::standing);
  };
  std::string text = fmt::format(
      "Designs: {} on the front, {} dominated, {} screened out (~ marks a quick estimate), {} rejected.\n"
      "Gb/s an adapter in random one-way bisections of {} traffic, routed by {}. Failures: {}% of links{}.\n",
      count(Standing::Front), count(Standing::Dominated), count(Standing::Screened),
      count(Standing::Rejected), needs.traffic, needs.engine, needs.fail_links_percent,
      needs.fail_switches > 0 ? fmt::format(" and {} switches", needs.fail_switches) : "");
  if (!plan.currency.empty()) text += fmt::format("Prices are in {}.\n", plan.currency);
  if (plan.illustrative) text += "The catalogue's prices are ILLUSTRATIVE, not quotes.\n";
  if (!plan.written.empty()) text += fmt::format("Wrote {}\n", fmt::join(plan.written, ", "));
  return text;
}

}  // namespace

Rendered render(const Plan& plan, bool all) {
  std::string text = plan.today ? fmt::format("Today: {}\n\n", performance_text(*plan.today)) : "";
  const auto on_front = [](const Design& design) { return design.standing == Standing::Front; };
  if (plan.designs.size() > 1 || !plan.chosen) {
    const auto best = best_by_family(plan);
    const bool any = std::ranges::any_of(plan.designs, on_front);
    text += any ? design_table(plan, "Pareto front", on_front) : "No design meets the requirements.\n\n";
    text += design_table(plan,
                         all ? "Other designs" : "The best of the other families (--all lists every design)",
                         [&](const Design& design) {
                           return !on_front(design) && (all || best.at(design.family) == &design);
                         });
  }
  if (plan.chosen) text += chosen_text(plan.designs[*plan.chosen]);
  return {text + legend(plan), json_text(plan_json(plan))};
}

}  // namespace weft
