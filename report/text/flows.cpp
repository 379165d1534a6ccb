// The result of a flow simulation, as text and JSON.
#include <map>

#include <nlohmann/json.hpp>

#include "report/text/document.hpp"
#include "report/text/figures.hpp"
#include "report/text/route_trace.hpp"
#include "report/text/traffic.hpp"

namespace weft {
namespace {

/// A margin that is only rounding noise is left out.
std::string figure_text(traffic::Estimate figure, int decimals, double scale = 1) {
  return report::estimate_text({scale * figure.mean, figure.margin > 1e-9 ? scale * figure.margin : 0},
                               decimals);
}

Json host_json(const Fabric& fabric, EndpointId host) {
  return port_json(fabric, fabric.graph().endpoints()[host].port);
}

std::string limit_text(const traffic::PartRate& rate) {
  return rate.inner_limits ? "inner network" : "fabric";
}

/// The first few, as `"a" -> "b", "c" -> "d" and 7 more`.
std::string held_flows_text(const Fabric& fabric, const traffic::Bottleneck& link) {
  const std::size_t shown = std::min<std::size_t>(link.flows.size(), 2);
  const auto name = [&](EndpointId host) {
    return fabric.node(fabric.graph().endpoints()[host].port.node).description;
  };
  std::string text;
  for (const traffic::RatedFlow& rated : std::span(link.flows).first(shown))
    text += fmt::format(R"({}"{}" -> "{}")", text.empty() ? "" : ", ", name(rated.flow.source),
                        name(rated.flow.destination));
  return link.flows_held > shown ? fmt::format("{} and {} more", text, with_commas(link.flows_held - shown))
                                 : text;
}

struct RankPlace {
  std::size_t job = 0;
  std::size_t rank = 0;
};

/// Jobs do not share ports, so a port tells the job and the first rank on it.
IdVector<EndpointId, RankPlace> rank_places(const Fabric& fabric, const analysis::Workload& workload) {
  IdVector<EndpointId, RankPlace> places(fabric.graph().endpoints().size());
  for (std::size_t job = 0; job < workload.jobs.size(); ++job) {
    const std::vector<EndpointId>& hosts = workload.jobs[job].hosts;
    for (std::size_t rank = hosts.size(); rank-- > 0;) places[hosts[rank]] = {job, rank};
  }
  return places;
}

Document add_throughput(const analysis::FlowStudy& study, const traffic::JobFlows& job, Json& json) {
  const auto words = [](const traffic::Rates& rates) {
    return fmt::format("{}% of line rate, {:.2f} Gbit/s a host", figure_text(rates.throughput, 1, 100),
                       rates.throughput_gbps);
  };
  std::vector<TextRow> rows{{"Throughput:", words(job.max_min)}};
  json.update({{"throughput", job.max_min.throughput.mean},
               {"throughput_margin", job.max_min.throughput.margin},
               {"throughput_gbps", job.max_min.throughput_gbps}});
  if (study.options.bound) {
    rows.push_back(
        {"Any routing, at most:", words(job.bound) + (job.lost > 0 ? ", for the flows that arrive" : "")});
    json.update({{"throughput_bound", job.bound.throughput.mean},
                 {"throughput_bound_gbps", job.bound.throughput_gbps}});
  }
  if (study.result.jobs.size() > 1)
    rows.push_back({"Slowdown by the other jobs:", fmt::format("{:.2f}x", job.slowdown)});
  json["slowdown"] = job.slowdown;
  Document facts = doc::facts(rows, "  ");
  if (study.result.jobs.size() > 1) return facts;
  for (const TextRow& row : rows) facts.headline(row[0]);
  return facts;
}

Document add_rates(const analysis::FlowStudy& study, const traffic::JobFlows& job, Json& json) {
  std::vector<TextRow> rows{{"Gbit/s a flow", "mean", "slowest", "senders' links in use"}};
  const auto add = [&](const char* label, const char* key, const traffic::Rates& rates) {
    rows.push_back({label, figure_text(rates.mean_gbps, 2), fmt::format("{:.2f}", rates.slowest_gbps),
                    fmt::format("{:.1f}%", 100 * rates.share)});
    json[key] = {{"mean_gbps", rates.mean_gbps.mean},
                 {"margin_gbps", rates.mean_gbps.margin},
                 {"slowest_gbps", rates.slowest_gbps},
                 {"share", rates.share},
                 {"throughput", rates.throughput.mean}};
  };
  add(study.workload.forwarding == "static" ? "static routes, max-min fair" : "max-min fair", "max_min",
      job.max_min);
  if (study.result.jobs.size() > 1) add("the same, alone", "alone", job.alone);
  if (study.options.bound) add("ideal multipath (upper bound)", "multipath_bound", job.bound);
  return doc::table(rows, "  ");
}

Json bus_json(const traffic::BusRate& rate) {
  return {{"bus_gbps", rate.bus_gbps}, {"wire_bus_gbps", rate.wire_bus_gbps}, {"time_us", rate.time_us}};
}

Document add_collective(const traffic::CollectiveRate& rate, bool is_alone, Json& json) {
  json.update(bus_json(rate));
  json["operations"] = Json::array();
  if (!rate.ends()) {
    json["time_us"] = nullptr;
    return doc::headline("  The collective never ends, because flows are lost.\n", Tone::Bad);
  }
  std::vector<TextRow> rows{{"operation", "ranks", "bytes", "ms", "bus Gbit/s", "limited by"}};
  std::string notes;
  for (const traffic::PartRate& own : rate.parts) {
    const traffic::CollectivePart& part = own.part;
    rows.push_back({part.name, with_commas(part.ranks), with_commas(std::llround(part.bytes)),
                    fmt::format("{:.3f}", own.time_us / 1000), fmt::format("{:.1f}", own.bus_gbps),
                    limit_text(own)});
    json["operations"]
        .emplace_back(Json{{"name", part.name},
                           {"ranks", part.ranks},
                           {"bytes", part.bytes},
                           {"limited_by", limit_text(own)},
                           {"phases", part.whole_phases},
                           {"simulated_phases", part.phases}})
        .update(bus_json(own));
    if (part.phases < part.whole_phases)
      notes += fmt::format("  The {} is estimated from {} of its {} phases; phases=N simulates more.\n",
                           part.name, with_commas(part.phases), with_commas(part.whole_phases));
  }
  const auto words = [](double gbps) { return fmt::format("{:.1f} Gbit/s ({:.2f} GB/s)", gbps, gbps / 8); };
  Document facts = doc::facts({{"Bus bandwidth:", words(rate.bus_gbps) + ", with NCCL's efficiency"},
                               {"The same at wire rate:", words(rate.wire_bus_gbps)},
                               {"Time, without latency:", fmt::format("{:.3f} ms", rate.time_us / 1000)}},
                              "  ");
  if (is_alone) facts.headline("Bus bandwidth:");
  return facts + doc::table(rows, "    ") + notes;
}

Document add_job(const analysis::FlowStudy& study, std::size_t index, Json& json) {
  const analysis::PlacedJob& placed = study.workload.jobs[index];
  const traffic::JobFlows& job = study.result.jobs[index];
  Document text = doc::heading(
      fmt::format("{}{}: {} ranks, {} flows in {} {}{}\n",
                  study.result.jobs.size() > 1 ? fmt::format("Job {}, ", index + 1) : "", placed.name,
                  with_commas(placed.ranks), with_commas(job.flows), with_commas(placed.phases),
                  placed.sampled ? "random draw" : "phase", placed.phases == 1 ? "" : "s"));
  json.update({{"flows", job.flows}, {"inside_machines", job.inside}, {"lost", job.lost}});
  const std::optional<traffic::CollectiveRate>& collective = study.collectives[index];
  if (collective) text += add_collective(*collective, study.result.jobs.size() == 1, json);
  if (!job.uses_fabric()) {
    json["throughput"] = nullptr;
    if (collective) return text + "  All data stays on the inner network.\n\n";
    return text + "  All flows stay inside machines; --through-fabric sends them over the fabric.\n\n";
  }
  if (job.inside > 0)
    text +=
        fmt::format("  {} flows stay inside machines, and are left out below.\n", with_commas(job.inside));
  if (job.lost > 0)
    text += doc::headline(fmt::format("  {} flows do not arrive.\n", with_commas(job.lost)), Tone::Bad);
  if (study.options.max_min) text += add_throughput(study, job, json);
  text += fmt::format("  Congestion score: {}\n", figure_text(job.congestion, 4));
  json.update({{"congestion", job.congestion.mean}, {"congestion_margin", job.congestion.margin}});
  if (study.options.max_min) text += add_rates(study, job, json);
  return text + "\n";
}

void add_flow_rates(const Fabric& fabric, const analysis::FlowStudy& study, Json& jobs) {
  const auto places = rank_places(fabric, study.workload);
  std::map<traffic::LinkId, std::size_t> named;
  for (const traffic::Bottleneck& link : study.result.bottlenecks) named.emplace(link.link, named.size());
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    jobs[job]["hosts"] =
        transformed(study.workload.jobs[job].hosts, [&](EndpointId host) { return host_json(fabric, host); });
    jobs[job]["flow_rates"] =
        transformed(study.result.jobs[job].flow_rates, [&](const traffic::RatedFlow& rated) {
          const auto link = named.find(rated.bottleneck);
          return Json{{"phase", rated.round},
                      {"source", places[rated.flow.source].rank},
                      {"destination", places[rated.flow.destination].rank},
                      {"volume", rated.flow.volume},
                      {"gbps", rated.gbps},
                      {"bottleneck", link == named.end() ? Json() : Json(link->second)}};
        });
  }
}

Document add_bottlenecks(const Fabric& fabric, const analysis::FlowStudy& study, Json& json) {
  json = Json::array();
  const auto places = rank_places(fabric, study.workload);
  const auto flow_json = [&](const traffic::RatedFlow& rated) {
    const std::size_t job = places[rated.flow.source].job;
    return Json{{"job", job},
                {"phase", rated.round % study.workload.jobs[job].phases},
                {"source", host_json(fabric, rated.flow.source)},
                {"destination", host_json(fabric, rated.flow.destination)},
                {"gbps", rated.gbps}};
  };
  std::vector<TextRow> rows{{"link", "Gbit/s", "most flows", "lowest rate", "flows held"}};
  std::vector<TextRow> wide_rows = rows;  // a page has room for the flows beside their link
  wide_rows[0].emplace_back("such as");
  for (const traffic::Bottleneck& link : study.result.bottlenecks) {
    rows.push_back({link_text(fabric, link.port), fmt::format("{:.4g}", link.gbps),
                    with_commas(link.most_flows), fmt::format("{:.2f}", link.lowest_gbps),
                    with_commas(link.flows_held)});
    wide_rows.emplace_back(rows.back()).push_back(held_flows_text(fabric, link));
    rows.push_back({"  " + held_flows_text(fabric, link)});
    json.emplace_back(link_json(fabric, link.port))
        .update({{"gbps", link.gbps},
                 {"most_flows", link.most_flows},
                 {"lowest_gbps", link.lowest_gbps},
                 {"flows_held", link.flows_held},
                 {"flows", transformed(link.flows, flow_json)}});
  }
  if (study.options.bottlenecks == 0) return "";
  if (json.empty()) return doc::section("Bottlenecks") + "No link holds a flow below its hosts' rate.\n\n";
  return doc::heading("Bottlenecks, each with flows that it held\n") + doc::on_page(doc::table(wide_rows)) +
         doc::in_text(text_table(rows, "  ") + "\n");
}

Document add_bisection(const graphs::BisectionBounds& cut, Json& json) {
  json = {{"lower_gbps", cut.lower_gbps},
          {"upper_gbps", cut.upper_gbps},
          {"full_gbps", cut.full_gbps},
          {"cut_cables", cut.cut_cables},
          {"hosts", {cut.side_hosts, cut.other_hosts}}};
  const auto row = [&](const char* label, double gbps, const std::string& source) {
    return TextRow{label, with_commas(std::llround(gbps)) + " Gbit/s",
                   fmt::format("{:.1f}% of full", 100 * gbps / cut.full_gbps), source};
  };
  return doc::heading("Bisection of the cables, one way\n") +
         doc::facts(
             {row("at least", cut.lower_gbps, "spectral bound"),
              row("at most", cut.upper_gbps,
                  fmt::format("a cut of {} cables between {} and {} hosts", with_commas(cut.cut_cables),
                              with_commas(cut.side_hosts), with_commas(cut.other_hosts)))},
             "  ");
}

}  // namespace

Rendered render(const Fabric& fabric, const analysis::FlowStudy& study) {
  Document text = doc::headline(workload_heading(fabric, study.workload));
  Json json = workload_json(fabric, study.workload);
  json["lost"] = study.lost();
  for (std::size_t job = 0; job < study.result.jobs.size(); ++job)
    text += add_job(study, job, json["jobs"][job]);
  if (study.options.flow_rates) add_flow_rates(fabric, study, json["jobs"]);
  if (study.options.max_min) text += add_bottlenecks(fabric, study, json["bottlenecks"]);
  if (study.bisection) text += add_bisection(*study.bisection, json["bisection"]);
  Rendered result = rendered(std::move(text), json_text(json));
  if (result.text.ends_with("\n\n")) result.text.pop_back();
  return result;
}

}  // namespace weft
