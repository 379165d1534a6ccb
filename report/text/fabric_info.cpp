#include "report/text/fabric_info.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"
#include "support/json_optional.hpp"

namespace weft {
namespace {

template <class Items, class Spell>
std::string listed(const Items& items, Spell spell) {
  return fmt::format("{}", fmt::join(transformed(items, spell), ", "));
}

std::vector<std::string> case_texts(const graphs::Anomaly& anomaly) {
  return transformed(anomaly.cases, [](const graphs::AnomalyCase& one) { return one.text; });
}

std::vector<TextRow> count_rows(const graphs::FabricSummary& summary) {
  const graphs::FabricCounts& counts = summary.counts;
  const auto sizes = [](const auto& entry) {
    return fmt::format("{} of {} ports", with_commas(entry.second), entry.first);
  };
  const auto rates = [](const auto& entry) {
    return fmt::format("{} {}", with_commas(entry.second), to_string(entry.first));
  };
  std::vector<TextRow> rows{
      {"switches", with_commas(counts.switches), listed(summary.switches_by_ports, sizes)},
      {"hosts", with_commas(counts.hosts),
       fmt::format("on {} adapters in {} machines", with_commas(counts.adapters),
                   with_commas(counts.machines))}};
  if (counts.aggregation_nodes > 0)
    rows.push_back({"aggregation nodes", with_commas(counts.aggregation_nodes)});
  if (counts.routers > 0) rows.push_back({"routers", with_commas(counts.routers)});
  rows.push_back({"cables", with_commas(counts.cables), listed(summary.cables_by_rate, rates)});
  rows.push_back(
      {"switch cables", with_commas(counts.switch_cables),
       counts.parallel_cables > 0 ? with_commas(counts.parallel_cables) + " parallel to another" : ""});
  rows.push_back({"free switch ports", with_commas(counts.free_switch_ports)});
  rows.push_back({"LIDs", with_commas(counts.lids),
                  fmt::format("highest {}, LMC {}", summary.top_lid, summary.highest_lmc)});
  rows.push_back({"Ethernet switches", with_commas(counts.ethernet_switches),
                  fmt::format("{} hosts, {} links", with_commas(counts.ethernet_hosts),
                              with_commas(counts.ethernet_links))});
  return rows;
}

std::string info_text(const graphs::FabricSummary& summary, bool all) {
  constexpr std::size_t examples_shown = 3;
  std::vector<TextRow> rows = count_rows(summary);
  rows.emplace_back();
  rows.push_back({"connected parts", with_commas(summary.parts)});
  rows.push_back({"diameter", with_commas(summary.distances.diameter),
                  fmt::format("hops between switches; mean {:.2f}", summary.distances.mean)});
  if (summary.switches_by_tier.size() > 1) {
    rows.push_back({"tiers", with_commas(summary.switches_by_tier.size()),
                    listed(summary.switches_by_tier, with_commas) + " switches, from the hosts up"});
  }
  if (summary.oversubscription)
    rows.push_back({"oversubscription", fmt::format("{:.2f}", *summary.oversubscription),
                    "at the worst switch with hosts"});
  std::string text = summary.name + '\n' + text_table(rows, "  ");
  for (const graphs::Anomaly& anomaly : summary.anomalies)
    text += case_list(anomaly.summary, case_texts(anomaly), examples_shown, all);
  return summary.anomalies.empty() ? text + "\nno anomalies\n" : text;
}

Json info_json(const graphs::FabricSummary& summary) {
  const graphs::FabricCounts& counts = summary.counts;
  Json sizes = Json::object();
  for (const auto& [ports, count] : summary.switches_by_ports) sizes[std::to_string(ports)] = count;
  Json rates = Json::object();
  for (const auto& [rate, count] : summary.cables_by_rate) rates[to_string(rate)] = count;
  Json anomalies = Json::array();
  for (const graphs::Anomaly& anomaly : summary.anomalies) {
    anomalies.push_back({{"kind", anomaly.kind},
                         {"summary", anomaly.summary},
                         {"count", anomaly.cases.size()},
                         {"cases", case_texts(anomaly)}});
  }
  return {{"name", summary.name},
          {"family", summary.family.empty() ? Json() : Json(summary.family)},
          {"switches", counts.switches},
          {"hosts", counts.hosts},
          {"adapters", counts.adapters},
          {"machines", counts.machines},
          {"aggregation_nodes", counts.aggregation_nodes},
          {"routers", counts.routers},
          {"cables", counts.cables},
          {"switch_cables", counts.switch_cables},
          {"parallel_cables", counts.parallel_cables},
          {"free_switch_ports", counts.free_switch_ports},
          {"lids", counts.lids},
          {"top_lid", raw(summary.top_lid)},
          {"lmc", summary.highest_lmc},
          {"switches_by_ports", sizes},
          {"cables_by_rate", rates},
          {"parts", summary.parts},
          {"diameter", summary.distances.diameter},
          {"mean_distance", summary.distances.mean},
          {"switches_by_tier", summary.switches_by_tier},
          {"oversubscription", or_null(summary.oversubscription)},
          {"ethernet",
           {{"switches", counts.ethernet_switches},
            {"hosts", counts.ethernet_hosts},
            {"links", counts.ethernet_links}}},
          {"anomalies", anomalies}};
}

}  // namespace

Rendered render(const graphs::FabricSummary& summary, bool all) {
  return {info_text(summary, all), json_text(info_json(summary))};
}

Rendered render_written(const Fabric& fabric, const std::string& format, const std::string& path) {
  const SwitchGraph& graph = fabric.graph();
  const EthernetNetwork& ethernet = fabric.ethernet();
  const std::string contents =
      fabric.nodes().empty()
          ? fmt::format("{} Ethernet devices, {} links", with_commas(ethernet.devices.size()),
                        with_commas(ethernet.links.size()))
          : fmt::format("{} switches, {} hosts, {} cables", with_commas(graph.switch_count()),
                        with_commas(graph.host_count()), with_commas(fabric.cables().size()));
  return {
      fmt::format("wrote {} as {}: {}\n", path, format, contents),
      json_text({{"file", path},
                 {"format", format},
                 {"switches", graph.switch_count()},
                 {"hosts", graph.host_count()},
                 {"cables", fabric.cables().size()},
                 {"ethernet", {{"devices", ethernet.devices.size()}, {"links", ethernet.links.size()}}}})};
}

Rendered render_file_text(std::string text, const std::string& format) {
  std::string json = json_text({{"format", format}, {"text", text}});
  return {std::move(text), std::move(json)};
}

}  // namespace weft
