#include "report/ib_discovery.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "report/text_table.hpp"
#include "support/json.hpp"

namespace weft {
namespace {

std::string section(std::string_view heading, const std::vector<std::string>& lines) {
  constexpr std::size_t most = 20;
  if (lines.empty()) return {};
  std::string text = fmt::format("\n{}\n", heading);
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) text += fmt::format("  {}\n", lines[i]);
  return lines.size() > most
             ? fmt::format("{}  and {} more; --json lists all\n", text, with_commas(lines.size() - most))
             : text;
}

std::string as_text(const ib::DiscoveryRun& run) {
  const Fabric& fabric = run.found.fabric;
  const ib::RequestCounts& requests = run.found.requests;
  std::vector<TextRow> rows{
      {"found",
       fmt::format("{} switches, {} hosts, {} nodes in all, {} cables",
                   with_commas(fabric.graph().switch_count()), with_commas(fabric.graph().host_count()),
                   with_commas(fabric.nodes().size()), with_commas(fabric.cables().size()))},
      {"via", fmt::format("{}: {} requests, {} retries, {} unanswered, in {:.2f} s", run.via,
                          with_commas(requests.sent), with_commas(requests.retried),
                          with_commas(requests.unanswered), run.seconds)}};
  if (run.found.lids_made_up != 0) {
    rows.push_back({"LIDs", fmt::format("{} ports have none that is valid; free ones stand in",
                                        with_commas(run.found.lids_made_up))});
  }
  std::vector<std::string> gaps;
  for (const ib::Gap& gap : run.found.gaps) {
    gaps.push_back(
        fmt::format("{}: {}", describe(fabric.node(gap.port.node), gap.port.port), explain(gap.cause)));
  }
  std::string details = section("Faults", run.faults) + section("Could not see beyond", gaps);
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
  return text_table(rows) + details;
}

Json as_json(const ib::DiscoveryRun& run) {
  const Fabric& fabric = run.found.fabric;
  Json gaps = Json::array();
  for (const ib::Gap& gap : run.found.gaps) {
    const Node& node = fabric.node(gap.port.node);
    gaps.push_back({{"guid", to_string(node.guid)},
                    {"description", node.description},
                    {"port", raw(gap.port.port)},
                    {"cause", to_string(gap.cause)}});
  }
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

Rendered render(const ib::DiscoveryRun& run) { return {as_text(run), json_text(as_json(run))}; }

}  // namespace weft
