#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/verdict_figures.hpp"
#include "report/text/change_over.hpp"
#include "report/text/figures.hpp"
#include "report/text/route_trace.hpp"
#include "report/text/text_table.hpp"
#include "report/text/verdict.hpp"
#include "support/divide_up.hpp"

namespace weft {
namespace {

constexpr std::size_t most_faults_shown = 10;
constexpr std::size_t most_files_shown = 4;
constexpr ByLevelUse<const char*> level_use_labels{"  on own SLs", "  for connections", "  all on SL 0"};

std::string channel_text(const Fabric& fabric, ChannelId id) {
  const Channel& channel = fabric.graph().channels()[id];
  return describe(fabric.node(channel.from), channel.port);
}

PortRef port_of(const Fabric& fabric, ChannelId id) {
  const Channel& channel = fabric.graph().channels()[id];
  return {fabric.graph().node_of(channel.from), channel.port};
}

std::string holder_text(const Fabric& fabric, const Dependency& step) {
  return step.route ? describe(fabric, *step.route) : fmt::format("multicast group {:#x}", raw(step.group));
}

std::string reachability(const Verdict& verdict) {
  if (verdict.complete())
    return fmt::format("all {} host pairs, and all other pairs", with_commas(verdict.host_pairs));
  const std::string lossy =
      fmt::format("{} routes, {} of them between hosts, fail by some ports of their groups",
                  with_commas(verdict.lossy.all), with_commas(verdict.lossy.between_hosts));
  if (verdict.unreachable + verdict.unreachable_other == 0) return "NO: " + lossy;
  std::string text =
      fmt::format("NO: {} of {} host pairs and {} other pairs fail", with_commas(verdict.unreachable),
                  with_commas(verdict.host_pairs), with_commas(verdict.unreachable_other));
  if (verdict.disconnected > 0)
    text += fmt::format("; no cables join {} of the host pairs", with_commas(verdict.disconnected));
  return verdict.lossy.all > 0 ? fmt::format("{}; another {}", text, lossy) : text;
}

std::string finding(const Verdict& verdict, LevelUse use) {
  if (verdict.deadlock_free(use)) return "no credit loop";
  const std::vector<Dependency>& loop = verdict.credit_loops[use];
  const bool hosts_safe = verdict.safe_between_hosts(use);
  if (verdict.forwarding_loops > 0 && (use != LevelUse::Own || !verdict.credit_loop_hosts)) {
    return fmt::format("NO: forwarding loops: {}{}", with_commas(verdict.forwarding_loops),
                       hosts_safe ? ", but none among host-to-host routes" : "");
  }
  const bool multicast = std::ranges::any_of(loop, [](const Dependency& step) { return !step.route; });
  if (hosts_safe) return "NO: a credit loop, but none among host-to-host routes alone";
  return multicast ? "NO: multicast makes a credit loop" : "NO: host-to-host routes make a credit loop";
}

/// One row if the three verdicts agree, else a row for each below their summary.
void add_deadlock_rows(std::vector<TextRow>& rows, const Verdict& verdict) {
  const DeadlockFreedom& safe = verdict.safe;
  const bool agree = safe.own == safe.connections && safe.own == safe.level0;
  rows.push_back({"deadlock-free",
                  agree && !verdict.deadlock_free() ? finding(verdict, LevelUse::Own) : to_string(safe)});
  if (!agree) {
    for (const LevelUse use : level_uses) rows.push_back({level_use_labels[use], finding(verdict, use)});
  }
  rows.push_back({"multicast", verdict.multicast_groups == 0
                                   ? "not judged: the routing has no trees"
                                   : fmt::format("judged with the routes, on SL 0; groups: {}",
                                                 with_commas(verdict.multicast_groups))});
}

std::string lanes_text(const analysis::CheckedRouting& checked) {
  const Verdict& verdict = checked.verdict;
  return fmt::format(
      "{} ({} for host-to-host routes){}", verdict.lanes, verdict.lanes_hosts,
      checked.assumes_one_lane ? "; there is no file of path SLs, so every route has SL 0" : "");
}

std::string_view certificate_text(const Verdict& verdict) {
  if (verdict.certificate == CertificateStatus::Refused) return "REFUSED";
  const auto [own, connections, level0] = verdict.certified;
  if (!own) return "confirmed for routes on their own SLs, but not for the multicast trees";
  if (connections) return level0 ? "confirmed" : "confirmed for own SLs and connections, but not for SL 0";
  return level0 ? "confirmed for own SLs and SL 0, but not for connections" : "confirmed for own SLs only";
}

void add_plain_rows(std::vector<TextRow>& rows, const std::vector<Figure>& figures,
                    const std::string& indent) {
  for (const Figure& figure : figures) {
    if (!figure.is_worded) rows.push_back({indent + figure.label, report::figure_text(figure)});
  }
}

void add_safety_rows(std::vector<TextRow>& rows, const analysis::CheckedRouting& checked) {
  const Verdict& verdict = checked.verdict;
  if (verdict.forwarding != ForwardingMode::Static) {
    rows.push_back(
        {"forwarding",
         fmt::format("{}: {} entries have groups, of {:.1f} ports on average; most groups on a switch: {}",
                     to_string(verdict.forwarding), with_commas(checked.groups.entries),
                     checked.groups.mean_ports, with_commas(checked.groups.most_groups))});
  }
  rows.push_back({"reachable", reachability(verdict)});
  add_deadlock_rows(rows, verdict);
  if (const auto [all, between_hosts] = checked.unknown_levels; all > 0) {
    rows.push_back(
        {"UNKNOWN SLs", fmt::format("{} routes had no path record, {} of them between hosts; the verdict "
                                    "holds only if they take SL 0",
                                    with_commas(all), with_commas(between_hosts))});
  }
  rows.push_back({"lanes", lanes_text(checked)});
  for (const VirtualLane lane : checked.starved_lanes)
    rows.push_back({"STARVED", fmt::format("lane {} is in use, but has no arbitration weight", raw(lane))});
  if (verdict.certificate != CertificateStatus::NotGiven)
    rows.push_back({"certificate", std::string(certificate_text(verdict))});
  add_plain_rows(rows, analysis::safety_figures(checked), "");
}

std::string bound_text(const Balance& balance) {
  const double gap = analysis::load_gap(balance);
  return fmt::format("{}{}, so the max load is {}{}", with_commas(balance.bound.load),
                     balance.loses_routes() ? " for the routes that arrive" : "", analysis::gap_text(gap),
                     gap == 0 ? "" : " over it");
}

void add_balance_rows(std::vector<TextRow>& rows, const Fabric& fabric, const Balance& balance,
                      ForwardingMode forwarding, const std::string& indent) {
  const bool is_static = forwarding == ForwardingMode::Static;
  if (balance.max_load > 0) {
    if (!is_static) {
      rows.push_back({indent + analysis::balance_label("max_even_split_load"),
                      fmt::format("{} routes, at {}", with_commas(std::llround(balance.max_even_split.load)),
                                  channel_text(fabric, balance.max_even_split.channel))});
    }
    rows.push_back({indent + analysis::balance_label("stretch"),
                    fmt::format("{:.4f} (detours: {}; most hops between switches: {})", balance.stretch,
                                with_commas(balance.detours), balance.max_hops)});
    rows.push_back({indent + analysis::balance_label("max_load"),
                    fmt::format("{} routes{}, at {}", with_commas(balance.max_load),
                                is_static ? "" : " by static ports", channel_text(fabric, balance.busiest))});
    rows.push_back({indent + analysis::balance_label("max_load_bound"), bound_text(balance)});
    rows.push_back({indent + "  set by", cut_text(fabric, balance.bound)});
    if (const auto& weighed = balance.max_rate_load) {
      rows.push_back(
          {indent + analysis::balance_label("max_rate_load"),
           fmt::format("{} routes at the fastest rate, at {} ({})", with_commas(std::llround(weighed->load)),
                       channel_text(fabric, weighed->channel),
                       to_string(fabric.graph().channels()[weighed->channel].rate))});
    }
    add_plain_rows(rows, analysis::balance_figures(balance), indent);
  }
  if (balance.ebb.bisections > 0) {
    rows.push_back({indent + analysis::balance_label("ebb"),
                    fmt::format("{:.4f} +/- {:.4f} (95%, {} bisections){}", balance.ebb.mean,
                                balance.ebb.margin, with_commas(balance.ebb.bisections),
                                is_static ? "" : ", " + analysis::forwarding_words(forwarding))});
  }
}

void add_compute_rows(std::vector<TextRow>& rows, const Fabric& fabric, const Balance& compute,
                      ForwardingMode forwarding) {
  rows.push_back({"compute nodes", fmt::format("{} of the hosts; among them alone, {} of {} pairs fail",
                                               with_commas(compute.hosts), with_commas(compute.unreachable),
                                               with_commas(compute.host_pairs))});
  add_balance_rows(rows, fabric, compute, forwarding, "  ");
}

std::string histogram(const Verdict& verdict) {
  if (verdict.max_load == 0) return {};
  constexpr std::size_t width = 40;
  const std::size_t most = std::ranges::max(verdict.load_histogram, {}, &LoadBin::channels).channels;
  std::vector<TextRow> rows{{"load", "channels"}};
  for (const LoadBin& bin : verdict.load_histogram) {
    rows.push_back({with_commas(bin.least) + (bin.most > bin.least ? " to " + with_commas(bin.most) : ""),
                    with_commas(bin.channels), std::string(divide_up(bin.channels * width, most), '#')});
  }
  return "\n" + text_table(rows, "  ");
}

Document fault_list(const Fabric& fabric, const std::vector<TableFault>& faults) {
  if (faults.empty()) return {};
  std::vector<TextRow> rows{{"at", "fault", "LIDs", "for example"}};
  for (const TableFault& fault : faults) {
    rows.push_back({describe(fabric.node(fault.node)), std::string(end_words(fault.kind)),
                    with_commas(fault.lids), "to " + describe(fabric, fault.example.route.destination)});
  }
  Document list = doc::heading("\nWhere routes fail:\n") + doc::short_table(rows, most_faults_shown);
  for (std::size_t i = 0; i < faults.size(); ++i) list.last().rows[i + 1].port = PortRef{faults[i].node};
  return list;
}

Document damage_list(const Fabric& fabric, const std::vector<dumps::DamagedTable>& damaged) {
  if (damaged.empty()) return {};
  std::vector<TextRow> rows{{"switch", "LID", "damage"}};
  for (const dumps::DamagedTable& table : damaged) {
    const Node& node = fabric.node(table.id);
    rows.push_back({describe(node), std::to_string(raw(node.address(management_port).lid)), table.reason});
  }
  Document list = doc::heading("\nDamaged tables:\n", Tone::Bad) + doc::short_table(rows, most_faults_shown);
  for (std::size_t i = 0; i < damaged.size(); ++i)
    list.last().rows[i + 1].port = PortRef{fabric.graph().node_of(damaged[i].id)};
  return list;
}

std::string file_list(const std::vector<std::string>& files) {
  if (files.size() > most_files_shown) return fmt::format("{} files", files.size());
  return fmt::format("{}", fmt::join(files, ", "));
}

Document loop_list(const Fabric& fabric, const analysis::NamedLoop& loop) {
  std::vector<TextRow> rows{{"channel", "lane", "SL", "route"}};
  for (const Dependency& step : loop.steps) {
    rows.push_back({channel_text(fabric, step.from.channel), std::to_string(raw(step.from.lane)),
                    std::to_string(raw(step.level)), holder_text(fabric, step)});
  }
  Document list =
      doc::heading(fmt::format(
          "\n{}. Each route holds its channel and waits for the next; the last waits for the first:\n",
          loop.title)) +
      doc::table(rows, "  ");
  for (std::size_t i = 0; i < loop.steps.size(); ++i)
    list.last().rows[i + 1].port = port_of(fabric, loop.steps[i].from.channel);
  return list;
}

Document verdict_details(const Fabric& fabric, const Verdict& verdict) {
  Document details = fault_list(fabric, verdict.faults);
  for (const analysis::NamedLoop& loop : analysis::distinct_loops(verdict))
    details += loop_list(fabric, loop);
  if (const auto& step = verdict.against_certificate) {
    details += fmt::format(
        "\nThe certificate does not have this order:\n  {}, lane {}\n  {}, lane {}\nwhich is that of {}.\n",
        channel_text(fabric, step->from.channel), raw(step->from.lane),
        channel_text(fabric, step->to.channel), raw(step->to.lane), holder_text(fabric, *step));
  }
  return details;
}

/// What fails `check` is bad, and what passes it only on a condition is doubtful.
void mark_safety(Document& facts, const analysis::CheckedRouting& checked) {
  const Verdict& verdict = checked.verdict;
  const auto tone_of = [&](LevelUse use) {
    if (verdict.deadlock_free(use)) return good_if(checked.unknown_levels.all == 0, Tone::Doubtful);
    return use == LevelUse::Level0 ? Tone::Doubtful : Tone::Bad;
  };
  Tone worst = Tone::Good;
  for (const LevelUse use : level_uses) {
    facts.headline(level_use_labels[use], tone_of(use));
    worst = std::max(worst, tone_of(use));
  }
  facts.headline("deadlock-free", worst);
  facts.headline("forwarding");
  facts.headline("reachable", good_if(verdict.complete()));
  if (verdict.multicast_groups == 0) facts.headline("multicast");
  facts.headline("UNKNOWN SLs", Tone::Bad);
  facts.headline("lanes", checked.assumes_one_lane ? Tone::Doubtful : Tone::Neutral);
  facts.headline("STARVED", Tone::Bad);
}

void mark_balance(Document& facts, const Fabric& fabric, const Balance& balance) {
  using analysis::balance_label;
  facts.headline(balance_label("ebb"));
  if (balance.max_load == 0) return;
  const bool is_optimal =
      analysis::load_gap(balance) == 0 && !balance.loses_routes() && !balance.max_rate_load;
  facts.headline(balance_label("max_even_split_load"));
  facts.headline(balance_label("max_load"), Tone::Neutral, port_of(fabric, balance.busiest));
  facts.headline(balance_label("max_load_bound"), good_if(is_optimal, Tone::Neutral));
  if (const auto& weighed = balance.max_rate_load)
    facts.headline(balance_label("max_rate_load"), Tone::Neutral, port_of(fabric, weighed->channel));
}

/// Where the three deadlock verdicts agree, the text has one row for them, and a page has room for all.
void spell_out_deadlock_verdicts(DocumentBlock& facts, const Verdict& verdict) {
  const auto label_of = [](const DocumentRow& row) { return row.cells[0]; };
  if (std::ranges::count(facts.rows, level_use_labels.own, label_of) > 0) return;
  auto at = std::ranges::find(facts.rows, "deadlock-free", label_of);
  for (const LevelUse use : level_uses)
    at = facts.rows.insert(at + 1, {{level_use_labels[use], finding(verdict, use)}, at->tone});
}

}  // namespace

std::string fabric_summary(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  return fmt::format("{}: {} switches, {} hosts, {} switch cables", fabric.name(),
                     with_commas(graph.switch_count()), with_commas(graph.host_count()),
                     with_commas(graph.channels().size() / 2));
}

Document checked_routing_document(const Fabric& fabric, const analysis::CheckedRouting& checked) {
  std::vector<TextRow> rows{{"fabric", fabric_summary(fabric)}};
  if (checked.route_seconds) {
    rows.push_back({"engine", fmt::format("{}: routed in {:.3f} s, verified in {:.3f} s", checked.name,
                                          *checked.route_seconds, checked.verify_seconds)});
  }
  if (!checked.files.empty()) rows.push_back({"read", file_list(checked.files)});
  add_safety_rows(rows, checked);
  report::add_change_over_rows(rows, checked);
  add_balance_rows(rows, fabric, checked.verdict, checked.verdict.forwarding, "");
  if (const auto& compute = checked.verdict.among_compute_nodes)
    add_compute_rows(rows, fabric, *compute, checked.verdict.forwarding);
  if (!checked.written.empty()) rows.push_back({"wrote", file_list(checked.written)});
  Document facts = doc::facts(rows);
  mark_safety(facts, checked);
  mark_balance(facts, fabric, checked.verdict);
  spell_out_deadlock_verdicts(facts.last(), checked.verdict);
  return facts + doc::in_text(histogram(checked.verdict)) + damage_list(fabric, checked.damaged) +
         verdict_details(fabric, checked.verdict) + report::change_over_details(fabric, checked);
}

}  // namespace weft
