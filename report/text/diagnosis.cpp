#include "report/text/diagnosis.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/text/route_trace.hpp"
#include "report/text/text_table.hpp"
#include "report/text/verdict.hpp"

namespace weft {
namespace {

using diagnosis::Change;
using diagnosis::Finding;
using diagnosis::Gain;

constexpr std::size_t findings_shown = 50;

std::string load_change(Change load) {
  const std::string before = with_commas(std::llround(load.before)),
                    after = with_commas(std::llround(load.after));
  return before == after ? "stays " + before : fmt::format("{} -> {}", before, after);
}

Json gain_json(const std::optional<Gain>& gain) {
  if (!gain) return {};
  const auto loads = [](Change load) {
    return Json{{"before", std::llround(load.before)}, {"after", std::llround(load.after)}};
  };
  return {{"peak_load", loads(gain->peak_load)},
          {"local_peak_load", loads(gain->local_peak_load)},
          {"hosts", gain->hosts},
          {"host_gbps", {{"before", gain->host_gbps.before}, {"after", gain->host_gbps.after}}},
          {"total_gbps", gain->total_gbps()}};
}

Json finding_json(const Fabric& fabric, const Finding& finding) {
  const auto ends = [&](const Cable& cable) {
    return Json{{"a", port_json(fabric, cable.a)},
                {"b", port_json(fabric, cable.b)},
                {"rate", to_string(cable.rate)}};
  };
  const auto present = [&](CableId id) { return ends(fabric.cables()[id]); };
  return {{"kind", info_of(finding.kind).name},
          {"text", finding_text(finding)},
          {"nodes", transformed(finding.nodes, [&](NodeId id) { return fabric.node(id).description; })},
          {"guids", transformed(finding.nodes, [&](NodeId id) { return to_string(fabric.node(id).guid); })},
          {"cables", transformed(finding.cables, present)},
          {"remove", transformed(finding.mend.removed, present)},
          {"add", transformed(finding.mend.added, ends)},
          {"sets_peak_load", finding.sets_peak_load},
          {"gain", gain_json(finding.gain)}};
}

std::map<diagnosis::Kind, std::size_t> count_kinds(const diagnosis::Findings& findings) {
  std::map<diagnosis::Kind, std::size_t> counts;
  for (const Finding& finding : findings) ++counts[finding.kind];
  return counts;
}

Json diagnosis_json(const Fabric& fabric, const diagnosis::Diagnosis& found) {
  const Verdict& verdict = found.routing.verdict;
  Json counts = Json::object();
  for (const auto& [kind, count] : count_kinds(found.findings))
    counts[std::string(info_of(kind).name)] = count;
  const diagnosis::Thresholds& most = found.thresholds;
  return {
      {"fabric", fabric.name()},
      {"routing", found.routing.name},
      {"counters", found.counters_file.empty() ? Json() : Json(found.counters_file)},
      {"thresholds", {{"errors", most.errors}, {"discards", most.discards}, {"link_downs", most.link_downs}}},
      {"max_load", verdict.max_load},
      {"max_load_bound", verdict.bound.load},
      {"cut", cut_json(fabric, verdict.bound)},
      {"counts", counts},
      {"unmeasured", found.unmeasured},
      {"all_mended", gain_json(found.all_mended)},
      {"findings",
       transformed(found.findings, [&](const Finding& finding) { return finding_json(fabric, finding); })}};
}

std::vector<TextRow> heading_rows(const Fabric& fabric, const diagnosis::Diagnosis& found) {
  const Verdict& verdict = found.routing.verdict;
  const diagnosis::Thresholds& most = found.thresholds;
  std::vector<TextRow> rows{
      {"routing", (found.routing.route_seconds ? "by " : "the tables in ") + found.routing.name},
      {"counters", found.counters_file.empty()
                       ? "none given"
                       : fmt::format("{}; at most {} errors, {} discards and {} link-downs",
                                     found.counters_file, most.errors, most.discards, most.link_downs)}};
  if (verdict.bound.load > 0) {
    rows.push_back(
        {"peak load", fmt::format("{} routes; at least {}, set by {}", with_commas(verdict.max_load),
                                  with_commas(verdict.bound.load), cut_text(fabric, verdict.bound))});
  }
  return rows;
}

Document findings_list(const diagnosis::Findings& findings, bool all) {
  const std::size_t shown = all ? findings.size() : std::min(findings.size(), findings_shown);
  std::vector<TextRow> rows{{"rank", "kind", "finding", "mended"}};
  std::string text;
  for (const Finding& finding : findings) {
    const std::size_t rank = rows.size();
    rows.push_back({std::to_string(rank), std::string(info_of(finding.kind).name), finding_text(finding),
                    finding.gain ? gain_text(*finding.gain) : ""});
    const TextRow& row = rows.back();
    if (rank <= shown) text += fmt::format("{:>3}. {}: {}\n", rank, row[1], row[2]);
    if (rank <= shown && finding.gain) text += fmt::format("     Mended: {}\n", row[3]);
  }
  if (shown < findings.size())
    text += fmt::format("     and {} more; --all lists them\n", with_commas(findings.size() - shown));
  Document list = doc::table(rows);
  list.last().text = text;
  list.last().topic = DocumentBlock::Topic::Findings;
  return list;
}

Document diagnosis_document(const Fabric& fabric, const diagnosis::Diagnosis& found, bool all) {
  const diagnosis::Findings& findings = found.findings;
  Document text = doc::section("Diagnosis") + (fabric_summary(fabric) + '\n') +
                  doc::facts(heading_rows(fabric, found), "  ");
  if (findings.empty()) return text + doc::headline("\nno findings\n", Tone::Good);
  std::map<diagnosis::Kind, std::size_t> counts = count_kinds(findings);
  std::vector<std::string> kinds;
  for (const Finding& finding : findings) {
    if (const auto count = counts.extract(finding.kind))
      kinds.push_back(fmt::format("{} {}", with_commas(count.mapped()), info_of(finding.kind).name));
  }
  text += doc::headline(fmt::format("\n{}, the worst first: {}\n\n",
                                    diagnosis::counted(findings.size(), "finding"), fmt::join(kinds, ", ")),
                        Tone::Bad) +
          findings_list(findings, all);
  if (found.all_mended && findings.size() > 1)
    text += fmt::format("\nAll mended: {}\n", gain_text(*found.all_mended));
  if (found.unmeasured > 0)
    text +=
        fmt::format("\nGains not measured: {}. --gains raises the limit.\n", with_commas(found.unmeasured));
  return text;
}

}  // namespace

std::string gain_text(const Gain& gain) {
  const std::string peak = load_change(gain.peak_load), local = load_change(gain.local_peak_load);
  std::string text =
      fmt::format("peak load {}{}", peak, local == peak ? "" : fmt::format(" (here {})", local));
  if (gain.hosts > 0) {
    text += fmt::format("; {} {:.1f} -> {:.1f} Gbit/s{}", diagnosis::counted(gain.hosts, "host"),
                        gain.host_gbps.before, gain.host_gbps.after, gain.hosts > 1 ? " each" : "");
  }
  return gain.from_outage ? text + ", compared with taking it out of service" : text;
}

std::string finding_text(const Finding& finding) {
  return finding.sets_peak_load ? finding.text + " This cut sets the peak load." : finding.text;
}

Rendered render(const Fabric& fabric, const diagnosis::Diagnosis& found, bool all) {
  return rendered(diagnosis_document(fabric, found, all), json_text(diagnosis_json(fabric, found)));
}

}  // namespace weft
