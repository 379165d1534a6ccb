#include "report/text/plan.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/text/document.hpp"
#include "report/text/figures.hpp"
#include "support/json_optional.hpp"

namespace weft {
namespace {

using namespace plan;
using report::estimate_json, report::estimate_text;

Json job_json(const JobRate& job) {
  return {{"pattern", job.workload.pattern},
          {"weight", job.workload.weight},
          {"throughput", job.throughput},
          {"gbps", job.gbps},
          {"bus_gbps", or_null(job.bus_gbps)}};
}

Json performance_json(const Performance& performance) {
  const auto verified = [&](const auto& value) { return performance.estimated ? Json() : Json(value); };
  return {{"gbps", estimate_json(performance.gbps)},
          {"gbps_after_failures", estimate_json(performance.gbps_after_failures)},
          {"estimated", performance.estimated},
          {"failures_estimated", performance.failures_estimated},
          {"shift_gbps", performance.shift_gbps},
          {"jobs", transformed(performance.jobs, job_json)},
          {"mix_gbps", performance.mix_gbps},
          {"mix_gbps_after_failures", performance.mix_after_failures()},
          {"lanes", verified(performance.lanes)},
          {"max_hops", verified(performance.max_hops)},
          {"unreachable", verified(performance.unreachable)},
          {"relayed", performance.relayed},
          {"deadlock_free", verified(performance.deadlock_free.own)},
          {"deadlock_free_connections", verified(performance.deadlock_free.connections)},
          {"deadlock_free_level0", verified(performance.deadlock_free.level0)}};
}

Json part_json(const PartCount& line) {
  return {{"kind", part_kind_names.at(raw(line.part.kind))},
          {"name", line.part.name},
          {"count", line.count},
          {"unit_price", line.part.price},
          {"unit_watts", line.part.watts}};
}

Json structure_json(const Structure& structure) {
  return {{"machines", structure.hosts},
          {"hosts", structure.adapters},
          {"switches", structure.switches},
          {"switches_by_level", structure.switches_by_level},
          {"switch_cables", structure.switch_cables},
          {"leaf_cables", structure.leaf_cables},
          {"free_ports", structure.free_ports},
          {"taper", or_null(structure.taper)}};
}

Json phase_json(const Order& order, const Stand& stand) {
  Json json{{"year", order.year},
            {"cost", order.cost},
            {"watts", order.watts},
            {"racks", order.racks},
            {"moved_cables", order.moved_cables},
            {"replaced_cables", order.replaced_cables},
            {"left_over", order.left_over},
            {"parts", Json::array()}};
  for (const PartCount& line : order.parts)
    json["parts"].emplace_back(part_json(line))["spares"] = line.spares;
  json.update(structure_json(stand.structure));
  if (stand.performance) json.update(performance_json(*stand.performance));
  return json;
}

Json bill_json(const Design& design) {
  const Bill& bill = *design.bill;
  Json json{{"cost", bill.cost()},
            {"growth_cost", bill.growth_cost()},
            {"support_cost", bill.support_cost},
            {"energy_cost", bill.energy_cost},
            {"total_cost", bill.total_cost()},
            {"watts", bill.watts()},
            {"racks", bill.racks()},
            {"longest_cable_m", bill.longest_cable_m()},
            {"moved_cables", bill.orders[0].moved_cables},
            {"replaced_cables", bill.orders[0].replaced_cables},
            {"parts", Json::array()}};
  for (const auto& [now, later] : bill.now_and_later())
    json["parts"].emplace_back(part_json(now))["growth_count"] = later.count;
  for (std::size_t i = 0; i < bill.orders.size(); ++i)
    json["phases"].push_back(phase_json(bill.orders[i], design.after_phase(i)));
  return json;
}

Json design_json(const Design& design) {
  Json entry{{"id", design.id},
             {"family", design.family},
             {"shape", design.shape},
             {"switch", design.model},
             {"catalogue", design.catalogue},
             {"forwarding", to_string(design.forwarding)},
             {"standing", standing_names.at(raw(design.standing))},
             {"beaten_by", design.beaten_by.empty() ? Json() : Json(design.beaten_by)},
             {"gives_up", design.gives_up},
             {"problems", design.problems},
             {"notes", design.notes},
             {"mix_ceiling_gbps", or_null(design.mix_ceiling)},
             {"screened_gbps", design.screened ? Json(design.screened->gbps) : Json()},
             {"screened_mix_gbps", design.screened ? Json(design.screened->mix_gbps) : Json()}};
  entry.update(structure_json(design.structure));
  if (design.bill) entry.update(bill_json(design));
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

std::string tenths(double value) { return fmt::format("{:.1f}", value); }

/// With the decimals that it has, if any.
std::string money(double amount) {
  const std::string exact = exact_money(amount);
  const std::size_t point = exact.find('.');
  return with_commas(std::stoull(exact.substr(0, point))) +
         (exact.substr(point) == ".00" ? "" : exact.substr(point));
}

/// The workloads, but for the bisections, whose rate has a column anyway.
std::vector<Workload> own_columns(const Requirements& needs) {
  std::vector<Workload> mix = needs.mix();
  std::erase_if(mix, [](const Workload& workload) { return workload.pattern == bisection_workload; });
  return mix;
}

TextRow design_row(const Design& design, const std::vector<Workload>& workloads) {
  const auto& found = design.performance;
  const auto marked = [&](double figure) {
    return found->estimated ? fmt::format("~{:.0f}", figure) : tenths(figure);
  };
  const auto measured = [&](double figure, double QuickLook::*quick) {
    return found                      ? marked(figure)
           : design.screened && quick ? fmt::format("~{:.0f}", *design.screened.*quick)
                                      : "-";
  };
  const Performance figures = found.value_or(Performance());
  const std::string after_failures = figures.failures_estimated
                                         ? fmt::format("~{:.0f}", figures.gbps_after_failures.mean)
                                         : measured(figures.gbps_after_failures.mean, nullptr);
  TextRow row{design.id,
              design.switch_text(),
              design.shape,
              fmt::format("{}", fmt::join(design.structure.switches_by_level, "+")),
              design.bill ? whole(design.bill->total_cost()) : "-",
              design.bill ? tenths(design.bill->watts() / 1000) : "-",
              measured(figures.gbps.mean, &QuickLook::gbps),
              after_failures,
              measured(figures.shift_gbps, nullptr)};
  for (const Workload& workload : workloads) {
    const JobRate* job = figures.job(workload);
    row.push_back(job ? marked(job->gbps) : "-");
  }
  row.push_back(measured(figures.mix_gbps, &QuickLook::mix_gbps));
  if (row.back() == "-" && design.mix_ceiling)
    row.back() = fmt::format("<{:.0f}", std::floor(*design.mix_ceiling) + 1);
  row.push_back(design.remark());
  return row;
}

/// Nothing if `wanted` accepts no design.
Document design_table(const Plan& plan, const std::string& title,
                      const std::function<bool(const Design&)>& wanted) {
  const std::vector<Workload> workloads = own_columns(plan.needs);
  std::vector<TextRow> rows{
      {"design", "switch", "shape", "switches", "cost", "kW", "Gb/s", "after failures", "worst shift"}};
  for (const Workload& workload : workloads) rows[0].push_back(workload.pattern);
  rows[0].insert(rows[0].end(), {"mix", ""});
  for (const Design& design : plan.designs) {
    if (wanted(design)) rows.push_back(design_row(design, workloads));
  }
  return rows.size() == 1 ? Document() : doc::heading(title + '\n') + doc::table(rows, "  ") + "\n";
}

/// For each family that is not on the front: of those that miss fewest limits, the most bandwidth for the
/// money.
std::map<std::string, const Design*> best_by_family(const Plan& plan) {
  const auto merit = [](const Design& design) {
    const double gbps = design.performance ? design.performance->mix_gbps
                        : design.screened  ? design.screened->mix_gbps
                                           : 0;
    return std::tuple(design.standing == Standing::Front, design.bill.has_value(),
                      -std::ssize(design.problems),
                      design.bill ? gbps / std::max(1.0, design.bill->total_cost()) : 0);
  };
  std::map<std::string, const Design*> best;
  for (const Design& design : plan.designs) {
    const Design*& entry = best[design.family];
    if (!entry || merit(design) > merit(*entry)) entry = &design;
  }
  return best;
}

std::string performance_text(const Performance& performance) {
  std::string text = fmt::format(
      "{} Gb/s an adapter, {} after failures, {:.1f} in the worst shift; lanes: {}; most hops: {}\n",
      estimate_text(performance.gbps, 1),
      (performance.failures_estimated ? "~" : "") + estimate_text(performance.gbps_after_failures, 1),
      performance.shift_gbps, performance.lanes, performance.max_hops);
  for (const JobRate& job : performance.jobs) {
    if (job.workload.pattern == bisection_workload) continue;
    text += fmt::format("  {}: {:.1f} Gb/s, {:.1f}% of line rate{}\n", job.workload.pattern, job.gbps,
                        100 * job.throughput,
                        job.bus_gbps ? fmt::format("; bus bandwidth {:.1f} Gb/s", *job.bus_gbps) : "");
  }
  return text;
}

Document order_text(const Order& order) {
  std::string text = fmt::format("  {:.1f} kW; {} racks; the longest new cable is {} m\n", order.watts / 1000,
                                 order.racks, order.longest_cable_m);
  if (order.moved_cables + order.replaced_cables > 0) {
    text += fmt::format(
        "  links in service: {} move to other switches, {} need new parts; {} parts are left over\n",
        with_commas(order.moved_cables), with_commas(order.replaced_cables), with_commas(order.left_over));
  }
  const bool has_spares = std::ranges::any_of(order.parts, &PartCount::spares);
  std::vector<TextRow> rows{{"part", "count", "each", "cost", has_spares ? "of which spares" : ""}};
  for (const PartCount& line : order.parts) {
    rows.push_back({line.part.name, with_commas(line.count), money(line.part.price), money(line.cost()),
                    line.spares > 0 ? with_commas(line.spares) : ""});
  }
  rows.push_back({"total", "", "", money(order.cost), ""});
  return text + '\n' + doc::table(rows, "  ") + "\n";
}

std::string stand_text(const Stand& stand) {
  const Structure& structure = stand.structure;
  return fmt::format("  {} hosts with {} adapters; {} switches with {} links between them; {} free ports\n{}",
                     with_commas(structure.hosts), with_commas(structure.adapters),
                     with_commas(structure.switches), with_commas(structure.switch_cables),
                     with_commas(structure.free_ports),
                     stand.performance ? "  " + performance_text(*stand.performance) : "");
}

/// The text leaves out a lone purchase, whose list of parts has its total.
Document totals_text(const Bill& bill, const Ownership& term) {
  std::vector<TextRow> rows{{"first purchase", money(bill.cost())}};
  if (bill.orders.size() > 1) rows.push_back({"later phases", money(bill.growth_cost())});
  if (term.years > 0) {
    const std::string years = fmt::format("{} year{}", term.years, term.years == 1 ? "" : "s");
    rows.push_back({"support, " + years, money(bill.support_cost)});
    rows.push_back({"energy, " + years, money(bill.energy_cost)});
  }
  rows.push_back({"in all", money(bill.total_cost())});
  Document totals = doc::heading("Cost\n") + doc::facts(rows, "  ");
  for (const TextRow& row : rows) totals.headline(row[0]);
  return rows.size() > 2 ? totals + "\n" : doc::on_page(totals);
}

Document chosen_text(const Design& design, const Ownership& term, bool passed) {
  const std::string forwarding = design.forwarding == ForwardingMode::Static
                                     ? ""
                                     : fmt::format(", {} forwarding", to_string(design.forwarding));
  Document text =
      doc::heading(fmt::format("{}: {}{}\n", design.id, design.shape, forwarding), good_if(passed)) +
      doc::headline(stand_text({design.structure, design.performance}));
  for (const std::string& problem : design.problems)
    text += doc::headline(fmt::format("  FAILS: {}\n", problem), Tone::Bad);
  for (const std::string& note : design.notes)
    text += doc::headline(fmt::format("  note: {}\n", note), Tone::Doubtful);
  if (!design.beaten_by.empty())
    text += fmt::format("  {} is as good or better in all four measures\n", design.beaten_by);
  if (!design.bill) return text + "\n";
  const std::vector<Order>& orders = design.bill->orders;
  if (orders.size() > 1) text += "\n";
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (orders.size() > 1)
      text += doc::heading(fmt::format(
          "Phase {}{}\n", i + 1, orders[i].year > 0 ? fmt::format(", in year {}", orders[i].year) : ""));
    text += (i + 1 < orders.size() ? stand_text(design.after_phase(i))
             : i > 0               ? stand_text({design.structure})
                                   : "") +
            order_text(orders[i]);
  }
  return text + totals_text(*design.bill, term);
}

Document legend(const Plan& plan) {
  const Requirements& needs = plan.needs;
  const auto count = [&](Standing standing) {
    return std::ranges::count(plan.designs, standing, &Design::standing);
  };
  Document text =
      doc::section("Assumptions") +
      fmt::format(
          "Designs: {} on the front, {} dominated, {} screened out (~ marks a quick estimate), {} rejected.\n"
          "Gb/s an adapter in random one-way bisections of {} traffic, routed by {}. Failures: {}% of "
          "links{}.\n",
          count(Standing::Front), count(Standing::Dominated), count(Standing::Screened),
          count(Standing::Rejected), needs.traffic, needs.engine, needs.fail_links_percent,
          needs.fail_switches > 0 ? fmt::format(" and {} switches", needs.fail_switches) : "");
  const auto weighted = [](const Workload& workload) {
    return workload.weight == 1 ? workload.pattern
                                : fmt::format("{} x {}", workload.weight, workload.pattern);
  };
  text += fmt::format("Designs are ranked by the mix: {}.\n",
                      fmt::join(transformed(needs.mix(), weighted), " + "));
  if (std::ranges::any_of(plan.designs, [](const Design& design) {
        return design.performance && design.performance->estimated;
      }))
    text += "Estimates are from ftree and sssp; --exact routes the whole front with the engine.\n";
  if (!plan.currency.empty()) text += fmt::format("Prices are in {}.\n", plan.currency);
  if (plan.illustrative)
    text += doc::headline("The catalogue's prices are ILLUSTRATIVE, not quotes.\n", Tone::Doubtful);
  if (!plan.written.empty()) text += fmt::format("Wrote {}\n", fmt::join(plan.written, ", "));
  return text;
}

/// A page lists every design, with or without `all`.
Document design_tables(const Plan& plan, bool all) {
  const auto on_front = [](const Design& design) { return design.standing == Standing::Front; };
  Document text = std::ranges::any_of(plan.designs, on_front)
                      ? design_table(plan, "Pareto front", on_front)
                      : doc::headline("No design meets the requirements.\n\n", Tone::Bad);
  const Document others = design_table(plan, "Other designs", std::not_fn(on_front));
  if (all) return text + others;
  const auto best = best_by_family(plan);
  const auto is_best = [&](const Design& design) {
    return !on_front(design) && best.at(design.family) == &design;
  };
  return text + doc::on_page(others) +
         doc::in_text(
             design_table(plan, "The best of the other families (--all lists every design)", is_best));
}

}  // namespace

Rendered render(const Plan& plan, bool all) {
  Document text = plan.today ? fmt::format("Today: {}\n", performance_text(*plan.today)) : "";
  if (plan.designs.size() > 1 || !plan.chosen) text += design_tables(plan, all);
  if (plan.chosen) text += chosen_text(plan.designs[*plan.chosen], plan.needs.ownership, plan.passed());
  return rendered(text + legend(plan), json_text(plan_json(plan)));
}

}  // namespace weft
