#include "report/text/fabric_report.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "analysis/counters/erring_ports.hpp"
#include "report/text/diagnosis.hpp"
#include "report/text/fabric_diff.hpp"
#include "report/text/ib_discovery.hpp"
#include "report/text/route_trace.hpp"
#include "report/text/traffic.hpp"
#include "report/text/verdict.hpp"
#include "support/json_optional.hpp"
#include "topologies/graph/anomalies.hpp"

namespace weft {
namespace {

constexpr std::size_t ports_shown = 10;

/// Gathers the results of the other commands that a report stands for.
class FabricReport {
 public:
  explicit FabricReport(const report::FabricView& view) : fabric_(view.fabric) {
    if (view.discovery) add("discovery", render(*view.discovery));
    const bool is_partial = view.discovery && !view.expected->difference.missing_cables.empty();
    for (const report::NamedRouting& routing : view.routings) add_routing(routing, is_partial);
    if (view.counters) add_counters(*view.counters);
    if (view.expected && !view.discovery) add("expected", render(view.expected->difference, false));
    if (view.diagnosis) add("diagnosis", render(fabric_, *view.diagnosis, false));
    add_slow_cables();
  }

  Document document;
  Json json{{"routings", Json::array()}};

 private:
  void add(const char* key, const Rendered& result) {
    document += "\n" + *result.document;
    json[key] = Json::parse(result.json);
  }

  void add_routing(const report::NamedRouting& routing, bool is_partial) {
    Json& entry = json["routings"].emplace_back(Json{{"name", routing.name}});
    if (!routing.view) {
      entry["error"] = routing.failure;
      document += doc::headline(fmt::format("\n{}: {}\n", routing.name, routing.failure), Tone::Bad);
      return;
    }
    const analysis::CheckedRouting& checked = routing.view->checked;
    entry["passed"] = checked.passed();
    entry.update(checked_routing_json(fabric_, checked));
    document += doc::in_text("\n" + checked_routing_document(fabric_, checked)) +
                doc::headline(fmt::format("\n{}{}: {}\n", routing.name,
                                          is_partial ? ", on only the part that discovery found" : "",
                                          check_conclusion(checked)),
                              std::max(check_tone(checked), is_partial ? Tone::Doubtful : Tone::Neutral));
  }

  void add_port_table(const std::string& title, Tone tone, const std::vector<TextRow>& rows,
                      const std::vector<PortRef>& ports) {
    document += doc::heading(fmt::format("\n{}: {}\n", title, with_commas(ports.size())), tone) +
                doc::short_table(rows, ports_shown);
    for (std::size_t i = 0; i < ports.size(); ++i) document.last().rows[i + 1].port = ports[i];
  }

  void add_counters(const analysis::Counters& counters) {
    const analysis::CounterJoin& join = counters.join;
    json["counters"] = {{"rows", join.rows},
                        {"matched", join.matched},
                        {"unmatched", join.unmatched()},
                        {"unknown_guid", join.unknown_guids.size()},
                        {"uncabled_port", join.uncabled_ports.size()},
                        {"all_ports", join.whole_node_rows},
                        {"skipped_intervals", join.skipped_intervals},
                        {"lone_samples", join.lone_samples}};
    add_erring_ports(counters);
    document += fmt::format("{}: {} of {} rows match a cable.\n", counters.file, with_commas(join.matched),
                            with_commas(join.rows));
  }

  void add_erring_ports(const analysis::Counters& counters) {
    Json& list = json["error_counters"] = Json::array();
    std::vector<TextRow> rows{{"counted at the start of", "counter", "last reading", "trend"}};
    std::vector<PortRef> ports;
    bool is_growing = false;
    for (const analysis::ErringPort& erring : analysis::erring_ports(counters)) {
      const PortRef port = ports.emplace_back(analysis::sender(fabric_, erring.direction));
      is_growing = is_growing || erring.is_full || erring.per_second > 0;
      rows.push_back(
          {link_text(fabric_, port), erring.counter,
           erring.count < 0x1p63 ? with_commas(std::llround(erring.count)) : fmt::format("{}", erring.count),
           trend_text(erring)});
      list.emplace_back(port_json(fabric_, port))
          .update({{"counter", erring.counter},
                   {"last", erring.count},
                   {"full", erring.is_full},
                   {"per_second", or_null(erring.per_second)}});
    }
    if (!ports.empty())
      return add_port_table("Error counters above 0", is_growing ? Tone::Bad : Tone::Doubtful, rows, ports);
    const bool has_any = std::ranges::any_of(counters.metrics, &analysis::CounterMetric::counts_faults);
    document += doc::section("Counters") +
                (has_any ? doc::headline("\nNo error counter in the file is above 0.\n", Tone::Good)
                         : doc::headline("\nThe file has no error counters.\n"));
  }

  static std::string trend_text(const analysis::ErringPort& erring) {
    constexpr double hour = 3600;
    if (erring.is_full) return "full, and has stopped counting";
    if (!erring.per_second) return "unknown";
    return *erring.per_second > 0 ? fmt::format("rises by {:.6g} an hour", hour * *erring.per_second)
                                  : "steady";
  }

  void add_slow_cables() {
    Json& list = json["slow_cables"] = Json::array();
    std::vector<TextRow> rows{{"cable", "rate", "usual"}};
    std::vector<PortRef> ports;
    for (const graphs::SlowCable& slow : graphs::find_slow_cables(fabric_)) {
      const Cable& cable = fabric_.cables()[slow.cable];
      ports.push_back(cable.a);
      rows.push_back({link_text(fabric_, cable.a), to_string(cable.rate), to_string(slow.usual)});
      list.emplace_back(link_json(fabric_, cable.a))
          .update({{"rate", to_string(cable.rate)}, {"usual", to_string(slow.usual)}});
    }
    if (!ports.empty())
      add_port_table("Cables slower than is usual on their switches", Tone::Doubtful, rows, ports);
  }

  const Fabric& fabric_;
};

}  // namespace

Document fabric_report(const report::FabricView& view) { return FabricReport(view).document; }

Rendered render(const report::FabricView& view, const std::string& path, std::size_t bytes) {
  const FabricReport report(view);
  Json json{{"file", path}, {"bytes", bytes}};
  json.update(report.json);
  return {
      fmt::format("wrote {} ({:.1f} MB)\n", path, static_cast<double>(bytes) / 1e6) + report.document.text(),
      json_text(json)};
}

}  // namespace weft
