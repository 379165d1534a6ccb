#include "report/text/change_over.hpp"

#include <nlohmann/json.hpp>

#include "report/text/route_trace.hpp"

namespace weft::report {
namespace {

std::string_view loop_kind(const ChangeOverLoop& loop) {
  return loop.is_forwarding_loop ? "forwarding loop" : "credit loop";
}

}  // namespace

void add_change_over_rows(std::vector<TextRow>& rows, const analysis::CheckedRouting& checked) {
  if (!checked.change_over) return;
  const ChangeOverVerdict& verdict = *checked.change_over;
  const double share = static_cast<double>(verdict.changed_entries) / std::max<double>(1, verdict.entries);
  rows.push_back(
      {"changed entries", fmt::format("{} of {} ({:.2f}%), from {}{}", with_commas(verdict.changed_entries),
                                      with_commas(verdict.entries), 100 * share, checked.from,
                                      checked.route_seconds && !checked.is_repair
                                          ? "; no repair fits its VLs, so the engine routed from scratch"
                                          : "")});
  const std::string steps = fmt::format("{} step{}", verdict.steps, verdict.steps == 1 ? "" : "s");
  rows.push_back(
      {"change-over",
       verdict.loop
           ? fmt::format("NOT SAFE: a {} can form in step {}", loop_kind(*verdict.loop), verdict.loop->step)
           : fmt::format(
                 "safe, in {}{}", steps,
                 checked.changes_groups ? ", if all switches forward by static ports meanwhile" : "")});
}

std::string change_over_details(const Fabric& fabric, const analysis::CheckedRouting& checked) {
  if (!checked.change_over || !checked.change_over->loop) return {};
  const ChangeOverLoop& loop = *checked.change_over->loop;
  std::vector<TextRow> rows{{"channel", "packets for", loop.is_forwarding_loop ? "" : "VL"}};
  for (const Waiting& wait : loop.cycle) {
    const Channel& channel = fabric.graph().channels()[wait.from.channel];
    rows.push_back({describe(fabric.node(channel.from), channel.port),
                    is_multicast(wait.lid) ? fmt::format("multicast group {:#x}", raw(wait.lid))
                                           : describe(fabric, wait.lid),
                    loop.is_forwarding_loop ? "" : std::to_string(raw(wait.from.lane))});
  }
  return fmt::format(
      "\nA {} in step {} of the change-over. Packets go from each channel to the next, and from the last to "
      "the first:\n{}",
      loop_kind(loop), loop.step, text_table(rows, "  "));
}

void add_change_over_json(Json& json, const Fabric& fabric, const analysis::CheckedRouting& checked) {
  if (!checked.change_over) return;
  json["from"] = checked.from;
  json["change_over_needs_static_forwarding"] = checked.changes_groups;
  Json& loop = json["change_over_loop"];
  const std::optional<ChangeOverLoop>& found = checked.change_over->loop;
  if (!found) return;
  loop = {{"step", found->step}, {"kind", found->is_forwarding_loop ? "forwarding_loop" : "credit_loop"}};
  loop["channels"] = transformed(found->cycle, [&](const Waiting& wait) {
    return Json{{"channel", channel_json(fabric, wait.from.channel)},
                {"lane", found->is_forwarding_loop ? Json() : Json(raw(wait.from.lane))},
                {"lid", raw(wait.lid)}};
  });
}

}  // namespace weft::report
