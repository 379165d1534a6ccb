#include <algorithm>
#include <cmath>

#include "report/route_trace.hpp"
#include "report/text_table.hpp"
#include "report/verdict.hpp"

namespace weft {
namespace {

constexpr std::size_t most_faults_shown = 10;
constexpr std::size_t most_files_shown = 4;

std::string channel_text(const Fabric& fabric, ChannelId id) {
  const Channel& channel = fabric.graph().channels()[id];
  return describe(fabric.node(channel.from), channel.port);
}

std::string reachability(const Verdict& verdict) {
  if (verdict.complete())
    return fmt::format("all {} host pairs, and all other pairs", with_commas(verdict.host_pairs));
  std::string text =
      fmt::format("NO: {} of {} host pairs and {} other pairs fail", with_commas(verdict.unreachable),
                  with_commas(verdict.host_pairs), with_commas(verdict.unreachable_other));
  if (verdict.disconnected > 0)
    text += fmt::format("; no cables join {} of the host pairs", with_commas(verdict.disconnected));
  return text;
}

std::string deadlock_freedom(const Verdict& verdict) {
  if (verdict.credit_loop_hosts) return "NO: host-to-host routes make a credit loop";
  if (verdict.forwarding_loops > 0) return "NO: forwarding loops: " + with_commas(verdict.forwarding_loops);
  return verdict.credit_loop_all ? "NO: a credit loop, but none among host-to-host routes alone" : "yes";
}

std::vector<TextRow> safety_rows(const Judgement& judgement) {
  const Verdict& verdict = judgement.verdict;
  std::vector<TextRow> rows{{"reachable", reachability(verdict)},
                            {"deadlock-free", deadlock_freedom(verdict)}};
  rows.push_back(
      {"lanes", judgement.assumes_one_lane
                    ? "no path levels were given, so this verdict assumes one lane (level 0)"
                    : fmt::format("{} ({} for host-to-host routes)", verdict.lanes, verdict.lanes_hosts)});
  for (const VirtualLane lane : judgement.starved_lanes)
    rows.push_back({"STARVED", fmt::format("lane {} is in use, but has no arbitration weight", raw(lane))});
  if (verdict.certificate != CertificateStatus::NotGiven)
    rows.push_back(
        {"certificate", verdict.certificate == CertificateStatus::Confirmed ? "confirmed" : "REFUSED"});
  return rows;
}

void add_balance_rows(std::vector<TextRow>& rows, const Fabric& fabric, const Verdict& verdict) {
  if (verdict.max_load > 0) {
    rows.push_back({"stretch", fmt::format("{:.4f} (detours: {}; most hops between switches: {})",
                                           verdict.stretch, with_commas(verdict.detours), verdict.max_hops)});
    rows.push_back({"max load", fmt::format("{} routes, at {}", with_commas(verdict.max_load),
                                            channel_text(fabric, verdict.busiest))});
    rows.push_back(
        {"lower bound", fmt::format("{:.1f}, the mean load on shortest paths", verdict.mean_shortest_load)});
    if (const auto& weighed = verdict.max_rate_load) {
      rows.push_back(
          {"max load by rate",
           fmt::format("{} routes at the fastest rate, at {} ({})", with_commas(std::llround(weighed->load)),
                       channel_text(fabric, weighed->channel),
                       to_string(fabric.graph().channels()[weighed->channel].rate))});
    }
  }
  if (verdict.ebb.bisections > 0) {
    rows.push_back(
        {"bisection bandwidth", fmt::format("{:.4f} +/- {:.4f} (95%, {} bisections)", verdict.ebb.mean,
                                            verdict.ebb.margin, with_commas(verdict.ebb.bisections))});
  }
}

std::string histogram(const Verdict& verdict) {
  if (verdict.max_load == 0) return {};
  constexpr std::size_t width = 40;
  const std::size_t most = std::ranges::max(verdict.load_histogram, {}, &LoadBin::channels).channels;
  std::vector<TextRow> rows{{"load", "channels"}};
  for (const LoadBin& bin : verdict.load_histogram) {
    rows.push_back({with_commas(bin.least) + (bin.most > bin.least ? " to " + with_commas(bin.most) : ""),
                    with_commas(bin.channels), std::string((bin.channels * width + most - 1) / most, '#')});
  }
  return "\n" + text_table(rows, "  ");
}

/// A titled table, of which a terminal gets only the first rows. Nothing if it has none but its heading.
std::string short_list(std::string_view title, std::vector<TextRow> rows) {
  const std::size_t count = rows.size() - 1;
  if (count == 0) return {};
  rows.resize(1 + std::min(count, most_faults_shown));
  std::string text = fmt::format("\n{}:\n{}", title, text_table(rows, "  "));
  if (count > most_faults_shown)
    text += fmt::format("  and {} more, which --json lists\n", with_commas(count - most_faults_shown));
  return text;
}

std::string fault_list(const Fabric& fabric, const std::vector<TableFault>& faults) {
  std::vector<TextRow> rows{{"at", "fault", "LIDs", "for example"}};
  for (const TableFault& fault : faults) {
    rows.push_back({describe(fabric.node(fault.node)), std::string(end_words(fault.kind)),
                    with_commas(fault.lids), "to " + describe(fabric, fault.example.route.destination)});
  }
  return short_list("Where routes fail", std::move(rows));
}

std::string damage_list(const Fabric& fabric, const std::vector<DamagedTable>& damaged) {
  std::vector<TextRow> rows{{"switch", "LID", "damage"}};
  for (const DamagedTable& table : damaged) {
    const Node& node = fabric.node(table.id);
    rows.push_back({describe(node), std::to_string(raw(node.address(management_port).lid)), table.reason});
  }
  return short_list("Damaged tables", std::move(rows));
}

std::string file_list(const std::vector<std::string>& files) {
  std::string text;
  for (std::size_t i = 0; i < std::min(files.size(), most_files_shown); ++i)
    text += (i > 0 ? ", " : "") + files[i];
  return files.size() > most_files_shown ? fmt::format("{} files", files.size()) : text;
}

}  // namespace

std::string verdict_details(const Fabric& fabric, const Verdict& verdict) {
  std::string text = fault_list(fabric, verdict.faults);
  if (!verdict.credit_loop.empty()) {
    std::vector<TextRow> rows{{"channel", "lane", "route"}};
    for (const Dependency& step : verdict.credit_loop) {
      rows.push_back({channel_text(fabric, step.from.channel), std::to_string(raw(step.from.lane)),
                      describe(fabric, step.route)});
    }
    text +=
        "\nCredit loop. Each route holds its channel and waits for the next; the last waits for the "
        "first:\n" +
        text_table(rows, "  ");
  }
  if (const auto& step = verdict.against_certificate) {
    text += fmt::format(
        "\nThe certificate does not have this order:\n  {}, lane {}\n  {}, lane {}\nwhich is the route {}.\n",
        channel_text(fabric, step->from.channel), raw(step->from.lane),
        channel_text(fabric, step->to.channel), raw(step->to.lane), describe(fabric, step->route));
  }
  return text;
}

std::string fabric_summary(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  return fmt::format("{}: {} switches, {} hosts, {} switch cables", fabric.name(),
                     with_commas(graph.switch_count()), with_commas(graph.host_count()),
                     with_commas(graph.channels().size() / 2));
}

std::string judgement_text(const Fabric& fabric, const Judgement& judgement) {
  std::vector<TextRow> rows{{"fabric", fabric_summary(fabric)}};
  if (judgement.route_seconds) {
    rows.push_back({"engine", fmt::format("{}: routed in {:.3f} s, verified in {:.3f} s", judgement.name,
                                          *judgement.route_seconds, judgement.verify_seconds)});
  }
  if (!judgement.files.empty()) rows.push_back({"read", file_list(judgement.files)});
  for (TextRow& row : safety_rows(judgement)) rows.push_back(std::move(row));
  add_balance_rows(rows, fabric, judgement.verdict);
  if (!judgement.written.empty()) rows.push_back({"wrote", file_list(judgement.written)});
  return text_table(rows) + histogram(judgement.verdict) + damage_list(fabric, judgement.damaged) +
         verdict_details(fabric, judgement.verdict);
}

}  // namespace weft
