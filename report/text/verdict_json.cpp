#include <nlohmann/json.hpp>

#include "analysis/verdict_figures.hpp"
#include "report/text/change_over.hpp"
#include "report/text/figures.hpp"
#include "report/text/route_trace.hpp"
#include "report/text/text_table.hpp"
#include "report/text/verdict.hpp"

namespace weft {
namespace {

Json dependency_json(const Fabric& fabric, const Dependency& step) {
  return {{"channel", channel_json(fabric, step.from.channel)},
          {"lane", raw(step.from.lane)},
          {"next_channel", channel_json(fabric, step.to.channel)},
          {"next_lane", raw(step.to.lane)},
          {"level", raw(step.level)},
          {"route", step.route ? route_json(fabric, *step.route) : Json()},
          {"multicast_lid", step.route ? Json() : Json(raw(step.group))}};
}

void add_lists(Json& json, const Fabric& fabric, const Verdict& verdict) {
  json["load_histogram"] = transformed(verdict.load_histogram, [](const LoadBin& bin) {
    return Json{{"least", bin.least}, {"most", bin.most}, {"channels", bin.channels}};
  });
  Json& faults = json["faults"] = Json::array();
  for (const TableFault& fault : verdict.faults) {
    Json& entry = faults.emplace_back(node_json(fabric.node(fault.node)));
    entry["kind"] = to_string(fault.kind);
    entry["lids"] = fault.lids;
    entry["example"] = trace_json(fabric, fault.example);
  }
  constexpr ByLevelUse<const char*> keys{"credit_loop", "credit_loop_connections", "credit_loop_level0"};
  for (const LevelUse use : level_uses) {
    Json& loop = json[keys[use]] = Json::array();
    for (const Dependency& step : verdict.credit_loops[use]) loop.push_back(dependency_json(fabric, step));
  }
}

void add_details(Json& json, const Fabric& fabric, const Verdict& verdict) {
  json["busiest_channel"] = channel_json(fabric, verdict.busiest);
  json["even_split_busiest_channel"] = channel_json(fabric, verdict.max_even_split.channel);
  json["max_load_cut"] = cut_json(fabric, verdict.bound);
  if (const auto& compute = verdict.among_compute_nodes) {
    json["compute_busiest_channel"] = channel_json(fabric, compute->busiest);
    json["compute_max_load_cut"] = cut_json(fabric, compute->bound);
  }
  add_lists(json, fabric, verdict);
  if (verdict.certificate != CertificateStatus::NotGiven) {
    json["certificate"] = verdict.certificate == CertificateStatus::Confirmed ? "confirmed" : "refused";
    Json& proved = json["certificate_proves"] = Json::array();
    for (const LevelUse use : level_uses) {
      if (verdict.certified[use]) proved.push_back(figure_name(use));
    }
  }
  if (verdict.against_certificate)
    json["against_certificate"] = dependency_json(fabric, *verdict.against_certificate);
}

}  // namespace

std::string check_conclusion(const analysis::CheckedRouting& checked, analysis::CheckScope scope) {
  if (checked.has_unsafe_change())
    return "Failed: a loop can form while the switches change to these tables.";
  if (!checked.passed(scope)) {
    if (checked.passed({true, scope.own_sl, scope.sl0}))
      return "Failed, though host-to-host routes alone pass (--hosts-only).";
    if (checked.passed({scope.hosts_only, scope.own_sl})) return "Failed: traffic on SL 0 can deadlock.";
    if (checked.passed({scope.hosts_only, true, scope.sl0}))
      return "Failed, though the tables pass if each route keeps its own SL (--own-sl).";
    return checked.unknown_levels.all > 0 ? "Failed, and the SLs of some routes are unknown." : "Failed.";
  }
  const std::string passed = scope.hosts_only ? "Passed for host-to-host routes" : "Passed";
  const DeadlockFreedom& safe = checked.verdict.safe;
  const bool level0 = safe.level0 >= scope.routes();
  if (safe.connections < scope.routes()) {
    return fmt::format("{}, provided that each route keeps its own SL: connections{} can deadlock.", passed,
                       level0 ? "" : ", and traffic on SL 0,");
  }
  if (level0) return passed + '.';
  return passed +
         ", provided that applications use path records: traffic on SL 0, as from UCX and NCCL, can "
         "deadlock.";
}

Tone check_tone(const analysis::CheckedRouting& checked) {
  return checked.passed() ? good_if(checked.passed({.sl0 = true}), Tone::Doubtful) : Tone::Bad;
}

Json checked_routing_json(const Fabric& fabric, const analysis::CheckedRouting& checked) {
  Json json{{"fabric", fabric.name()}, {checked.route_seconds ? "engine" : "tables", checked.name}};
  if (checked.route_seconds) json["route_seconds"] = *checked.route_seconds;
  json["verify_seconds"] = checked.verify_seconds;
  json["assumes_one_lane"] = checked.assumes_one_lane;
  json["forwarding"] = to_string(checked.verdict.forwarding);
  json["switches"] = fabric.graph().switch_count();
  json["switch_cables"] = fabric.graph().channels().size() / 2;
  json.update(report::figures_json(analysis::verdict_figures(checked)));
  add_details(json, fabric, checked.verdict);
  report::add_change_over_json(json, fabric, checked);
  // In place of their counts.
  json["starved_lanes"] = checked.starved_lanes;
  Json& damaged = json["damaged_tables"] = Json::array();
  for (const dumps::DamagedTable& table : checked.damaged)
    damaged.emplace_back(node_json(fabric.node(table.id)))["reason"] = table.reason;
  json["files"] = checked.files;
  json["written"] = checked.written;
  return json;
}

Rendered render(const Fabric& fabric, const analysis::CheckedRouting& checked, bool is_refused) {
  std::string text = checked_routing_document(fabric, checked).text();
  if (checked.broke_promise()) {
    text += fmt::format(
        "\nFailed: {} promises freedom from deadlock, and this routing can deadlock. Nothing is written.\n",
        checked.name);
  } else if (is_refused) {
    text += checked.is_repair ? "\nFailed: no order is safe, because the old tables allow a loop already."
                              : "\nFailed: no safe order was found.";
    text += " Nothing is written; --accept-unsafe writes the tables all the same.\n";
  }
  Json json = checked_routing_json(fabric, checked);
  json["broken_promise"] = checked.broke_promise();
  return {text, json_text(json)};
}

Rendered render_check(const Fabric& fabric, const analysis::CheckedRouting& checked,
                      analysis::CheckScope scope) {
  Json json = checked_routing_json(fabric, checked);
  json["passed"] = checked.passed(scope);
  return {fmt::format("{}\n{}\n", checked_routing_document(fabric, checked).text(),
                      check_conclusion(checked, scope)),
          json_text(json)};
}

}  // namespace weft
