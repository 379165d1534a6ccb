#include "report/text/ib_discovery.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "report/text/document.hpp"
#include "report/text/route_trace.hpp"

namespace weft {
namespace {

Document section(std::string_view heading, const std::vector<std::string>& lines) {
  constexpr std::size_t most = 20;
  if (lines.empty()) return {};
  Document list = doc::cases(heading, lines, most, true);
  std::string& text = list.last().text = fmt::format("\n{}\n", heading);
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) text += fmt::format("  {}\n", lines[i]);
  if (lines.size() > most)
    text += fmt::format("  and {} more; --json lists all\n", with_commas(lines.size() - most));
  return list;
}

std::string requests_text(const ib::RequestCounts& requests, double seconds) {
  return fmt::format("{} requests, {} retries, {} unanswered, in {:.2f} s", with_commas(requests.sent),
                     with_commas(requests.retried), with_commas(requests.unanswered), seconds);
}

/// A port from which some routes have no path record.
struct SourceWithoutPaths {
  const Endpoint& source;
  std::size_t routes;
  Lid example;
};

std::vector<SourceWithoutPaths> sources_without_paths(const Fabric& fabric, const UnknownLevels& unknown) {
  std::vector<SourceWithoutPaths> sources;
  for (const EndpointId id : fabric.graph().endpoints().ids()) {
    if (const std::vector<Lid> lids = unknown.destinations(id); !lids.empty())
      sources.push_back({fabric.graph().endpoints()[id], lids.size(), lids.front()});
  }
  return sources;
}

/// Returns the list that goes below the table.
Document add_routing_rows(std::vector<TextRow>& rows, const Fabric& fabric, const ib::RoutingInForce& read) {
  rows.push_back({"routing", requests_text(read.requests, read.seconds)});
  rows.push_back({"multicast groups", with_commas(read.routing.multicast.size())});
  const auto [all, between_hosts] = read.unknown.count();
  rows.push_back({"path records", all == 0 ? "one for every route"
                                           : fmt::format("MISSING for {} routes, {} of them between hosts",
                                                         with_commas(all), with_commas(between_hosts))});
  std::vector<std::string> lines;
  for (const auto& [source, routes, example] : sources_without_paths(fabric, read.unknown)) {
    lines.push_back(fmt::format("{}: to {} LIDs, such as {}",
                                describe(fabric.node(source.port.node), source.port.port),
                                with_commas(routes), example));
  }
  return section("No path record from", lines);
}

Json routing_json(const Fabric& fabric, const ib::RoutingInForce& read) {
  Json sources = Json::array();
  for (const auto& [source, routes, example] : sources_without_paths(fabric, read.unknown)) {
    sources.emplace_back(port_json(fabric, source.port))
        .update({{"routes", routes}, {"example_lid", raw(example)}});
  }
  return {{"requests", read.requests.sent},
          {"retries", read.requests.retried},
          {"unanswered", read.requests.unanswered},
          {"seconds", read.seconds},
          {"multicast_groups", read.routing.multicast.size()},
          {"unknown_sls", read.unknown.count().all},
          {"unknown_sls_hosts", read.unknown.count().between_hosts},
          {"missing_path_records", sources}};
}

Document as_document(const ib::DiscoveryRun& run) {
  const Fabric& fabric = run.found.fabric;
  std::vector<TextRow> rows{
      {"found",
       fmt::format("{} switches, {} hosts, {} nodes in all, {} cables",
                   with_commas(fabric.graph().switch_count()), with_commas(fabric.graph().host_count()),
                   with_commas(fabric.nodes().size()), with_commas(fabric.cables().size()))},
      {"via", fmt::format("{}: {}", run.via, requests_text(run.found.requests, run.seconds))}};
  if (run.found.lids_made_up != 0) {
    rows.push_back({"LIDs", fmt::format("{} ports have none that is valid; free ones stand in",
                                        with_commas(run.found.lids_made_up))});
  }
  const auto gaps = transformed(run.found.gaps, [&](const ib::Gap& gap) {
    return fmt::format("{}: {}", describe(fabric.node(gap.port.node), gap.port.port), explain(gap.cause));
  });
  Document details = section("Faults", run.faults) + section("Could not see beyond", gaps);
  if (run.in_force) details += add_routing_rows(rows, fabric, *run.in_force);
  if (const auto& score = run.score) {
    rows.push_back(
        {"score",
         fmt::format(
             "{} missing, {} wrong, {} undecided{}", with_commas(score->missing.size()),
             with_commas(score->wrong.size()), with_commas(score->undecided.size()),
             score->cut_off == 0 ? "" : fmt::format("; {} cut off by faults", with_commas(score->cut_off)))});
    details += section("Missing", score->missing) + section("Wrong", score->wrong) +
               section("Undecided", score->undecided);
  }
  Document facts = doc::section("InfiniBand discovery") + doc::facts(rows);
  const bool is_whole = !run.score || run.score->undecided.empty();
  facts.headline("score", run.passed() ? good_if(is_whole, Tone::Doubtful) : Tone::Bad);
  return facts + details;
}

Json as_json(const ib::DiscoveryRun& run) {
  const Fabric& fabric = run.found.fabric;
  Json gaps = Json::array();
  for (const ib::Gap& gap : run.found.gaps)
    gaps.emplace_back(port_json(fabric, gap.port))["cause"] = to_string(gap.cause);
  Json json{{"via", run.via},
            {"switches", fabric.graph().switch_count()},
            {"hosts", fabric.graph().host_count()},
            {"nodes", fabric.nodes().size()},
            {"cables", fabric.cables().size()},
            {"switch_cables", fabric.graph().channels().size() / 2},
            {"lids_made_up", run.found.lids_made_up},
            {"requests", run.found.requests.sent},
            {"retries", run.found.requests.retried},
            {"unanswered", run.found.requests.unanswered},
            {"seconds", run.seconds},
            {"gaps", gaps}};
  if (run.in_force) json["routing"] = routing_json(fabric, *run.in_force);
  if (const auto& score = run.score) {
    json["faults"] = run.faults;
    json["score"] = {{"missing", score->missing.size()},
                     {"wrong", score->wrong.size()},
                     {"undecided", score->undecided.size()},
                     {"cut_off", score->cut_off}};
    json["findings"] = {
        {"missing", score->missing}, {"wrong", score->wrong}, {"undecided", score->undecided}};
  }
  return json;
}

}  // namespace

Rendered render(const ib::DiscoveryRun& run) { return rendered(as_document(run), json_text(as_json(run))); }

}  // namespace weft
