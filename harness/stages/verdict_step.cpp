#include "harness/stages/verdict_step.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "analysis/routing_view.hpp"
#include "analysis/verdict_figures.hpp"

namespace weft::harness {
namespace {

constexpr std::size_t most_faults_shown = 10;

std::vector<Figure> figures_of(const analysis::CheckedRouting& checked,
                               const analysis::JudgeRequest& request) {
  std::vector<Figure> figures = analysis::verdict_figures(checked);
  if (request.bisections == 0)
    std::erase_if(figures, [](const Figure& figure) { return figure.name.find("ebb") != std::string::npos; });
  if (checked.route_seconds) {
    figures.emplace_back("route_seconds", *checked.route_seconds, "The engine's wall time");
  } else {
    figures.emplace_back("certificate_refused", checked.verdict.certificate == CertificateStatus::Refused,
                         "Whether the routing does not follow the certificate");
  }
  return figures;
}

analysis::CheckedRouting blank_result(bool by_engine, bool has_compute_nodes, bool has_change) {
  analysis::CheckedRouting blank;
  if (by_engine) blank.route_seconds = 0;
  if (has_compute_nodes) blank.verdict.among_compute_nodes.emplace();
  if (has_change) blank.change_over.emplace();
  return blank;
}

std::string safety_of(const DeadlockFreedom& safe) {
  if (safe == all_or_none({true, true, true})) return "deadlock-free";
  return safe == DeadlockFreedom{} ? "can deadlock" : fmt::format("deadlock-free ({})", to_string(safe));
}

std::string balance_of(const Balance& balance) {
  std::string text = fmt::format("max load {}", fmt::group_digits(balance.max_load));
  if (const double gap = analysis::load_gap(balance); gap != 0) {
    text += fmt::format(" ({} over its bound of {})", analysis::gap_text(gap),
                        fmt::group_digits(balance.bound.load));
  } else if (balance.max_load > 0) {
    text += balance.loses_routes() ? " (optimal for the routes that arrive)" : " (optimal)";
  }
  if (balance.ebb.bisections > 0) text += fmt::format(", ebb {:.3f}", balance.ebb.mean);
  if (balance.detours > 0)
    text += fmt::format(", stretch {:.3f} ({} detours)", balance.stretch, fmt::group_digits(balance.detours));
  return text;
}

std::string summary_of(const Verdict& verdict) {
  const std::uint64_t lost = verdict.unreachable + verdict.unreachable_other;
  std::string reach = lost == 0 ? "complete" : fmt::format("{} pairs unreachable", fmt::group_digits(lost));
  if (lost == 0 && verdict.lossy.all > 0)
    reach = fmt::format("{} routes lossy", fmt::group_digits(verdict.lossy.all));
  const std::optional<Balance>& compute = verdict.among_compute_nodes;
  return fmt::format("{}, {} on {} lane{}, {}{}", reach, safety_of(verdict.safe), verdict.lanes,
                     verdict.lanes == 1 ? "" : "s", balance_of(verdict),
                     compute ? "; among compute nodes, " + balance_of(*compute) : "");
}

std::string loop_text(const Fabric& fabric, const analysis::NamedLoop& loop) {
  std::string text = fmt::format("{}:\n", loop.title);
  text[0] = static_cast<char>(std::tolower(text[0]));
  for (const Dependency& step : loop.steps) {
    const Channel& channel = fabric.graph().channels()[step.from.channel];
    const std::string holder =
        step.route
            ? fmt::format("the route from LID {} to LID {}",
                          fabric.graph().endpoints()[step.route->source].address.lid, step.route->destination)
            : fmt::format("multicast group {:#x}", raw(step.group));
    text +=
        fmt::format("  {}, lane {}, held by {} on SL {}\n", describe(fabric.node(channel.from), channel.port),
                    raw(step.from.lane), holder, raw(step.level));
  }
  return text;
}

std::string details_of(const Fabric& fabric, const analysis::CheckedRouting& checked) {
  const Verdict& verdict = checked.verdict;
  std::vector<std::string> damaged;
  damaged.reserve(checked.damaged.size());
  for (const dumps::DamagedTable& table : checked.damaged)
    damaged.push_back(describe(fabric.node(table.id)) + ": " + table.reason);
  std::string text = list_first("damaged table", damaged);
  for (const TableFault& fault :
       std::span(verdict.faults).first(std::min(verdict.faults.size(), most_faults_shown))) {
    text += fmt::format("{} at {} for {} LIDs, such as {}\n", to_string(fault.kind),
                        describe(fabric.node(fault.node)), fault.lids, fault.example.route.destination);
  }
  for (const analysis::NamedLoop& loop : analysis::distinct_loops(verdict)) text += loop_text(fabric, loop);
  return text;
}

}  // namespace

std::vector<Figure> verdict_step_figures(bool by_engine) {
  return figures_of(blank_result(by_engine, true, true), {});
}

Step verdict_step(std::string name, const analysis::CheckRequest& request) {
  const analysis::RoutingRequest& source = request.source;
  const bool has_compute_nodes =
      !source.tables.compute_nodes.empty() || !source.routing.compute_nodes.empty();
  Step step{std::move(name),
            figures_of(blank_result(source.tables.path.empty(), has_compute_nodes, !source.from.empty()),
                       request.judging)};
  if (!request.certificate.empty()) step.expectations.push_back(expect_equal("certificate_refused", false));
  if (!source.from.empty()) step.expectations.push_back(expect_equal("change_over_safe", true));
  for (const char* fault : {"unreachable", "unreachable_other", "lossy_routes", "forwarding_loops",
                            "starved_lanes", "damaged_tables", "unknown_sls"}) {
    step.expectations.push_back(expect_equal(fault, 0));
  }
  step.run = [request](const StepContext& context) {
    const Fabric fabric = context.discovered.value_or(context.truth);
    analysis::JudgeRequest seeded = request.judging;
    seeded.seed = context.seed;
    const auto certificate = analysis::read_certificate(fabric, request.certificate);
    const analysis::SourcedRouting routing = read_or_route(fabric, request.source);
    const analysis::CheckedRouting checked = judge(fabric, routing, seeded, certificate, request.scope);
    std::string summary = summary_of(checked.verdict);
    if (const Verdict& verdict = checked.verdict; verdict.forwarding != ForwardingMode::Static) {
      summary += fmt::format("; {}, even-split load {:.0f}", analysis::forwarding_words(verdict.forwarding),
                             verdict.max_even_split.load);
    }
    if (checked.assumes_one_lane)
      summary += checked.verdict.lanes > 1 ? "; SL 0 assumed" : "; one lane assumed";
    if (const auto& change = checked.change_over) {
      summary +=
          fmt::format("; {} entries change, {}", fmt::group_digits(change->changed_entries),
                      change->loop ? fmt::format("with a loop in step {}", change->loop->step) : "safely");
    }
    if (const std::size_t all = context.truth.nodes().size(); fabric.nodes().size() < all)
      summary += fmt::format("; on the {} of {} nodes that were found", fabric.nodes().size(), all);
    return StepResult{figures_of(checked, seeded), summary, details_of(fabric, checked),
                      context.for_page ? analysis::view_routing(fabric, routing.routing, checked) : nullptr};
  };
  return step;
}

}  // namespace weft::harness
