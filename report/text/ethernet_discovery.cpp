#include "report/text/ethernet_discovery.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "harness/ethernet/expected_links.hpp"
#include "harness/ethernet/found_network.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "report/text/document.hpp"
#include "report/text/figures.hpp"

namespace weft {
namespace {

constexpr std::size_t lines_shown = 20;

Document link_list(std::string_view heading, const eth::Topology& topology, std::string_view kind,
                   EthernetDetail detail) {
  std::vector<std::string> lines;
  for (const eth::Link& link : topology.links) {
    if (kind_of(topology, link) != kind) continue;
    std::string& line = lines.emplace_back(fmt::format("{:<24} {:<24} {}", to_string(link.a),
                                                       to_string(link.b), fmt::join(rules_of(link), ", ")));
    if (link.down) line += "; down";
    if (link.segment) line += fmt::format("; segment {}", *link.segment);
    for (std::size_t i = 0; detail.explain && i < link.evidence.size(); ++i) {
      line += fmt::format("\n      {}: {}", link.evidence[i].rule, link.evidence[i].detail);
    }
  }
  return doc::cases(heading, lines, lines_shown, detail.all);
}

Document link_lists(const eth::Topology& topology, EthernetDetail detail) {
  return link_list("Links between switches", topology, "switch", detail) +
         link_list("Links to routers", topology, "router", detail) +
         link_list("Links to stations", topology, "station", detail);
}

Document doubt_lists(const eth::Topology& topology, bool all) {
  const auto doubt_line = [](const eth::Doubt& doubt) {
    return to_string(doubt.subject) + ": " + doubt.reason;
  };
  return doc::cases("Undecided", transformed(topology.undecided, doubt_line), lines_shown, all) +
         doc::cases("Conflicts", transformed(topology.conflicts, doubt_line), lines_shown, all,
                    Tone::Doubtful);
}

std::vector<TextRow> score_rows(const eth::Score& score, bool against_list) {
  std::vector<TextRow> rows{
      {"score",
       fmt::format("{} missing, {} wrong{}", with_commas(score.missing.size()),
                   with_commas(score.wrong.size()),
                   against_list ? "" : fmt::format(", {} undecided", with_commas(score.undecided.size())))},
      {"recall",
       fmt::format("{:.4f}: {} of {} links, {} of {} between switches", score.recall(),
                   with_commas(score.found), with_commas(score.expected),
                   with_commas(score.switch_links_found), with_commas(score.switch_links_expected))},
      {"precision", fmt::format("{:.4f}", score.precision())}};
  if (score.unpaired > 0) {
    rows.push_back({"aggregates", with_commas(score.unpaired) +
                                      " cables are in rightly linked aggregates, but not paired"});
  }
  if (score.duplicates > 0) rows.push_back({"duplicates", with_commas(score.duplicates)});
  if (score.unlisted > 0)
    rows.push_back({"not compared", with_commas(score.unlisted) + " links that the file does not cover"});
  if (score.separate_bmcs > 0) {
    rows.push_back(
        {"BMCs", fmt::format("{} appear as stations of their own; an inventory joins them to their hosts",
                             with_commas(score.separate_bmcs))});
  }
  return rows;
}

void mark_score(Document& facts, const eth::Score& score) {
  const bool has_errors = !score.missing.empty() || !score.wrong.empty();
  facts.headline("score", has_errors ? Tone::Bad : good_if(score.faults() == 0, Tone::Doubtful));
  facts.headline("duplicates", score.passed() ? Tone::Doubtful : Tone::Bad);
  facts.headline("recall");
  facts.headline("precision");
}

Document score_lists(const eth::Score& score, bool all) {
  return doc::cases("Wrong", score.wrong, lines_shown, all) +
         doc::cases("Wrong VLAN", score.wrong_vlans, lines_shown, all, Tone::Bad) +
         doc::cases("Missing", score.missing, lines_shown, all) +
         doc::cases("Duplicates", score.repeated, lines_shown, all);
}

void add_score(const eth::Score& score, bool against_list, Json& json) {
  json["score"] = report::figures_json(against_list ? listed_figures(score) : figures_of(score));
  json["findings"] = {{"missing", score.missing},
                      {"wrong", score.wrong},
                      {"undecided", score.undecided},
                      {"wrong_vlans", score.wrong_vlans},
                      {"duplicates", score.repeated}};
}

Document as_document(const eth::DiscoveryRun& run, EthernetDetail detail) {
  const eth::Topology& topology = run.topology;
  const eth::Collection& collection = run.collection;
  const auto count = [&](std::string_view kind) {
    return std::ranges::count_if(topology.nodes,
                                 [&](const eth::Node& node) { return kind_of(node) == kind; });
  };
  std::vector<TextRow> rows{
      {"agents", collection.requests == 0 ? fmt::format("{} recorded", with_commas(collection.walks.size()))
                                          : fmt::format("{} answered, {} did not; {} requests in {:.2f} s",
                                                        with_commas(collection.walks.size()),
                                                        with_commas(collection.silent.size()),
                                                        with_commas(collection.requests), run.poll_seconds)},
      {"found",
       fmt::format("{} switches, {}{} stations, {} links, {} hidden switches, in {:.2f} s",
                   with_commas(count("switch")),
                   count("router") == 0 ? "" : with_commas(count("router")) + " routers, ",
                   with_commas(count("station")), with_commas(topology.links.size()),
                   with_commas(std::ranges::count(topology.segments, true, &eth::Segment::hidden_switch)),
                   run.rule_seconds)}};
  if (!collection.out_of_scope.empty())
    rows.push_back(
        {"out of scope", with_commas(collection.out_of_scope.size()) + " addresses were left alone"});
  if (run.score) std::ranges::copy(score_rows(*run.score, run.against_list), std::back_inserter(rows));
  Document text = doc::facts(rows);
  const bool polling_failed = !run.passed() && (!run.score || run.score->passed());
  text.headline("agents", polling_failed              ? Tone::Bad
                          : collection.silent.empty() ? Tone::Neutral
                                                      : Tone::Doubtful);
  text.headline("found");
  if (run.score) mark_score(text, *run.score);
  if (!run.score || detail.all) {
    std::vector<std::string> hidden;
    for (std::size_t i = 0; i < topology.segments.size(); ++i) {
      if (!topology.segments[i].hidden_switch) continue;
      const auto names =
          transformed(topology.segments[i].members, [](const eth::End& end) { return to_string(end); });
      const std::size_t shown = detail.all ? names.size() : std::min<std::size_t>(names.size(), 4);
      hidden.push_back(
          fmt::format("segment {}: {}{}", i, fmt::join(names.begin(), names.begin() + shown, ", "),
                      shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : ""));
    }
    text += link_lists(topology, detail) + doc::cases("Hidden switches", hidden, lines_shown, detail.all);
  }
  return text + doubt_lists(topology, detail.all) +
         doc::cases("Problems in polling", collection.problems, lines_shown, detail.all, Tone::Doubtful) +
         (run.score ? score_lists(*run.score, detail.all) : "");
}

Json end_json(const eth::End& end) {
  Json json{{"device", end.device}, {"port", end.port}};
  if (end.mac != no_mac) json["mac"] = to_string(end.mac);
  return json;
}

Json doubt_json(const eth::Doubt& doubt) {
  Json json = end_json(doubt.subject);
  json["reason"] = doubt.reason;
  return json;
}

Json node_json(const eth::Node& node) {
  Json json{{"name", node.name},
            {"kind", kind_of(node)},
            {"sources", node.sources},
            {"addresses", transformed(node.addresses, [](Ipv4Address ip) { return to_string(ip); })}};
  if (node.mac != no_mac) json["mac"] = to_string(node.mac);
  if (node.bmc != no_mac) json["bmc"] = to_string(node.bmc);
  if (node.units > 1) json["units"] = node.units;
  if (!node.mlag_peer.empty()) json["mlag_peer"] = node.mlag_peer;
  if (!node.description.empty()) json["description"] = node.description;
  return json;
}

Json as_json(const eth::DiscoveryRun& run, bool explain) {
  const eth::Topology& topology = run.topology;
  const auto link_json = [&](const eth::Link& link) {
    Json json{{"a", end_json(link.a)},
              {"b", end_json(link.b)},
              {"kind", kind_of(topology, link)},
              {"rules", rules_of(link)}};
    if (link.down) json["down"] = true;
    if (link.segment) json["segment"] = *link.segment;
    if (!link.vlans.empty()) json["vlans"] = link.vlans;
    for (std::size_t i = 0; explain && i < link.evidence.size(); ++i) {
      json["evidence"].push_back({{"rule", link.evidence[i].rule}, {"detail", link.evidence[i].detail}});
    }
    return json;
  };
  Json json{{"format", "weft-ethernet-topology"},
            {"version", 1},
            {"agents", run.collection.walks.size()},
            {"requests", run.collection.requests},
            {"seconds", run.poll_seconds + run.rule_seconds}};
  if (run.score) add_score(*run.score, run.against_list, json);
  json["silent"] =
      transformed(run.collection.silent, [](const snmp::Endpoint& endpoint) { return to_string(endpoint); });
  json["out_of_scope"] =
      transformed(run.collection.out_of_scope, [](const snmp::InetAddress& ip) { return to_string(ip); });
  json["problems"] = run.collection.problems;
  json["shared_engine_ids"] = transformed(run.collection.shared_engines, [](const eth::SharedEngine& shared) {
    return Json{{"engine_id", shared.engine_id}, {"agents", shared.agents}};
  });
  json["devices"] = transformed(topology.nodes, node_json);
  json["links"] = transformed(topology.links, link_json);
  json["segments"] = transformed(topology.segments, [](const eth::Segment& segment) {
    return Json{{"hidden_switch", segment.hidden_switch},
                {"members", transformed(segment.members, end_json)}};
  });
  json["undecided"] = transformed(topology.undecided, doubt_json);
  json["conflicts"] = transformed(topology.conflicts, doubt_json);
  return json;
}

}  // namespace

Rendered render(const eth::DiscoveryRun& run, EthernetDetail detail) {
  detail.all = detail.all || detail.explain;
  return rendered(as_document(run, detail), json_text(as_json(run, detail.explain)));
}

Rendered render(const eth::Score& score, bool all) {
  Json json;
  add_score(score, false, json);
  Document facts = doc::facts(score_rows(score, false));
  mark_score(facts, score);
  return rendered(facts + score_lists(score, all), json_text(json));
}

Document found_document(const eth::FoundMap& found) {
  return (found.comparison ? score_lists(found.comparison->score, true) : Document()) +
         doubt_lists(found.topology, true) + link_lists(found.topology, {.all = true});
}

Rendered render(const std::vector<eth::AblationRow>& rows) {
  std::vector<TextRow> table{{"quirk", "recall", "wrong", "without the rule", "links lost", "wrong added",
                              "duplicates added", "evidence lost"}};
  Json json = Json::array();
  const auto cell = [](long change) { return change == 0 ? std::string(".") : std::to_string(change); };
  for (const eth::AblationRow& row : rows) {
    table.push_back(
        {row.quirk, fmt::format("{:.3f}", row.score.recall()), std::to_string(row.score.wrong.size())});
    json.push_back({{"quirk", row.quirk},
                    {"score", report::figures_json(figures_of(row.score))},
                    {"rules", Json::array()}});
    for (const eth::Contribution& change : row.contributions) {
      json.back()["rules"].push_back({{"rule", change.rule},
                                      {"links_lost", change.links_lost},
                                      {"wrong_added", change.wrong_added},
                                      {"duplicates_added", change.duplicates_added},
                                      {"evidence_lost", change.evidence_lost}});
      const std::vector<eth::Contribution>& usual = rows.front().contributions;
      if (&row != &rows.front() && std::find(usual.begin(), usual.end(), change) != usual.end()) continue;
      if (table.back().size() > 3) table.push_back({"", "", ""});
      table.back().insert(table.back().end(), {change.rule, cell(change.links_lost), cell(change.wrong_added),
                                               cell(change.duplicates_added), cell(change.evidence_lost)});
    }
  }
  return {text_table(table) +
              "\nA rule is listed under a quirk where it contributes otherwise than under none.\n",
          json_text({{"ablation", json}})};
}

}  // namespace weft
