#include "report/text/sweep.hpp"

#include <nlohmann/json.hpp>

#include "analysis/verdict_figures.hpp"
#include "report/text/document.hpp"
#include "report/text/figures.hpp"
#include "support/csv_output.hpp"
#include "support/error.hpp"
#include "support/json_optional.hpp"
#include "support/output_folder.hpp"

namespace weft {
namespace {

using namespace sweep;
using report::estimate_json, report::estimate_text;

Json run_json(const Run& run) {
  Json entry;
  bool figures_follow = false;
  for_each_field(run, [&](std::string_view name, const auto& member) {
    figures_follow = figures_follow || name == "ebb";
    entry[name] = figures_follow && !run.error.empty() ? Json() : or_null(member);
  });
  entry["failure"] = to_string(run.failure);
  entry["error"] = run.error;
  return entry;
}

/// An unknown estimate keeps its members, so that every row of a table has the same columns.
Json estimate_or_nulls(const std::optional<Estimate>& value) {
  Json json = estimate_json(value.value_or(Estimate{}));
  if (value) return json;
  for (Json& part : json) part = nullptr;
  return json;
}

Json point_json(const Point& point) {
  Json entry{{"fabric", point.fabric},
             {"engine", point.engine},
             {"failure", to_string(point.failure)},
             {"failed", point.failed},
             {"failed_share", point.failed_share},
             {"runs", point.runs},
             {"errors", point.errors},
             {"deadlock_free_runs", point.deadlock_free}};
  for_each_estimate(point, [&](const char* name, const Estimate& value) {
    entry[name] = estimate_or_nulls(point.errors < point.runs ? std::optional(value) : std::nullopt);
  });
  entry["deadlock_free_connections_runs"] = or_null(point.deadlock_free_connections);
  entry["deadlock_free_level0_runs"] = or_null(point.deadlock_free_level0);
  entry["max_load_bound"] = estimate_or_nulls(point.max_load_bound);
  entry["max_load_gap"] = estimate_or_nulls(point.max_load_gap);
  entry["change_over_safe_runs"] = or_null(point.change_over_safe);
  entry["forwarding"] = or_null(point.forwarding);
  entry["max_even_split_load"] = estimate_or_nulls(point.max_even_split_load);
  entry["throughput"] = estimate_or_nulls(point.throughput);
  return entry;
}

Json single_failures_json(const SweepResult& result, std::size_t top) {
  Json list = Json::array();
  for (const Ranking& ranking : result.rankings) {
    for (std::size_t i = 0; i < std::min(top, ranking.runs.size()); ++i) {
      Json& entry = list.emplace_back(Json{{"rank", i + 1}, {"intact_ebb", ranking.intact_ebb}});
      entry.update(run_json(ranking.runs[i]));
    }
  }
  return list;
}

Json sweep_json(const SweepResult& result, unsigned top) {
  return {{"format", "weft-sweep"},
          {"version", 1},
          {"points", transformed(result.points, point_json)},
          {"worst_single_failures", single_failures_json(result, top)},
          {"runs", transformed(result.runs, run_json)}};
}

/// A row for each object; a nested one's members become columns such as "ebb_mean".
std::string csv_table(const Json& objects) {
  std::string text;
  for (const Json& object : objects) {
    TextRow headings;
    TextRow cells;
    const auto add = [&](std::string heading, const Json& value) {
      headings.push_back(std::move(heading));
      cells.push_back(value.is_string() ? value.get<std::string>() : (value.is_null() ? "" : value.dump()));
    };
    for (const auto& member : object.items()) {
      if (member.value().is_object()) {
        for (const auto& part : member.value().items()) add(member.key() + '_' + part.key(), part.value());
      } else {
        add(member.key(), member.value());
      }
    }
    if (text.empty()) text = csv_line(headings);
    text += csv_line(cells);
  }
  return text;
}

TextRow point_row(const Point& point, bool with_forwarding) {
  TextRow row{point.engine, point.failed == 0
                                ? "none"
                                : fmt::format("{} {} ({:.1f}%)", to_string(point.failure),
                                              with_commas(point.failed), 100 * point.failed_share)};
  const std::size_t routed = point.runs - point.errors;
  row.push_back(fmt::format("{}/{}", routed, point.runs));
  if (routed == 0) return row;
  row.insert(row.end(), {point.deadlock_freedom, estimate_text(point.ebb, 4), estimate_text(point.lanes, 1),
                         estimate_text(point.lost_pairs, 0),
                         fmt::format("{} ({:.1f}%)", estimate_text(point.changed_entries, 0),
                                     100 * point.changed_share.mean),
                         estimate_text(point.max_load, 0), analysis::gap_text(point.mean_gap())});
  if (point.throughput && point.max_even_split_load) {
    row.insert(row.end(), {point.forwarding.value_or(""), estimate_text(*point.max_even_split_load, 0),
                           estimate_text(*point.throughput, 3)});
  } else if (with_forwarding) {
    row.insert(row.end(), {"static", "-", "-"});
  }
  if (point.change_over_safe) row.push_back(fmt::format("{}/{}", *point.change_over_safe, routed));
  return row;
}

Tone tone_of(const Point& point) {
  const std::size_t routed = point.runs - point.errors;
  if (routed == 0 || point.deadlock_free_connections.value_or(point.deadlock_free) < routed) return Tone::Bad;
  const bool is_doubtful = point.errors > 0 || point.lost_pairs.most > 0 ||
                           point.deadlock_free_level0.value_or(routed) < routed ||
                           point.change_over_safe.value_or(routed) < routed;
  return is_doubtful ? Tone::Doubtful : Tone::Neutral;
}

/// The text gives each engine's first reason, and a page also lists every run.
Document refusals(const SweepResult& result, const std::string& fabric) {
  Document text;
  std::vector<TextRow> rows{{"engine", "run", "failed", "reason"}};
  for (const Run& run : result.runs) {
    if (run.fabric != fabric || run.error.empty()) continue;
    if (rows.size() == 1 || run.engine != rows.back()[0])
      text +=
          doc::headline(fmt::format("  {} could not route run {}: {}\n", run.engine, run.number, run.error),
                        Tone::Doubtful);
    rows.push_back({run.engine, std::to_string(run.number),
                    run.failed == 0 ? "none"
                    : run.element.empty()
                        ? fmt::format("{} {}", to_string(run.failure), with_commas(run.failed))
                        : run.element,
                    run.error});
  }
  return rows.size() == 1 ? text
                          : text + doc::section("Runs that were not routed") + doc::on_page(doc::table(rows));
}

/// A run that was not routed has no verdict, so it counts in the first row only.
Document run_totals(const std::vector<Run>& runs) {
  std::vector<Run> routed;
  std::ranges::copy_if(runs, std::back_inserter(routed), [](const Run& run) { return run.error.empty(); });
  std::vector<TextRow> rows{
      {"routed", fmt::format("{} of {} runs", with_commas(routed.size()), with_commas(runs.size()))}};
  std::vector<Tone> tones{good_if(routed.size() == runs.size(), routed.empty() ? Tone::Bad : Tone::Doubtful)};
  const auto tally = [&](const char* label, Tone otherwise, bool (*holds)(const Run&)) {
    const std::size_t count = std::ranges::count_if(routed, holds);
    if (routed.empty()) return;
    rows.push_back(
        {label, fmt::format("{} of {} routed runs", with_commas(count), with_commas(routed.size()))});
    tones.push_back(good_if(count == routed.size(), otherwise));
  };
  const auto own = [](const Run& run) { return run.deadlock_free; };
  const auto always = [](const Run& run) { return run.verdicts_held() == level_uses.size(); };
  const bool agree = std::ranges::all_of(routed, [&](const Run& run) { return own(run) == always(run); });
  tally(agree ? "deadlock-free" : "deadlock-free on own SLs", Tone::Bad, own);
  if (!agree &&
      std::ranges::all_of(routed, [](const Run& run) { return run.deadlock_free_level0.has_value(); })) {
    tally("  for connections", Tone::Bad,
          [](const Run& run) { return run.deadlock_free_connections == true; });
    tally("  all on SL 0", Tone::Doubtful, [](const Run& run) { return run.deadlock_free_level0 == true; });
  }
  tally("no pair lost", Tone::Doubtful, [](const Run& run) { return run.lost_pairs == 0; });
  Document totals = doc::heading("In all\n") + doc::facts(rows, "  ");
  for (std::size_t i = 0; i < rows.size(); ++i) totals.headline(rows[i][0], tones[i]);
  return totals + "\n";
}

Document fabric_text(const SweepResult& result, const std::string& fabric) {
  std::vector<TextRow> rows{{"engine", "failed", "routed", "deadlock-free", "bisection bandwidth", "lanes",
                             "lost pairs", "changed entries", "max load", "gap"}};
  const bool with_forwarding =
      std::ranges::any_of(result.points, [](const Point& point) { return point.forwarding.has_value(); });
  if (with_forwarding) rows[0].insert(rows[0].end(), {"forwarding", "even-split load", "throughput"});
  for (const Point& point : result.points) {
    if (point.fabric == fabric) rows.push_back(point_row(point, with_forwarding));
  }
  if (std::ranges::any_of(rows, [&](const TextRow& row) { return row.size() > rows[0].size(); }))
    rows[0].emplace_back("safe change-over");
  Document text = doc::heading(fabric + '\n') + doc::table(rows, "  ");
  auto row = text.last().rows.begin();
  for (const Point& point : result.points) {
    if (point.fabric == fabric) (++row)->tone = tone_of(point);
  }
  return text + refusals(result, fabric) + "\n";
}

/// A page lists them all.
Document ranking_text(const Ranking& ranking, std::size_t top) {
  const Run& worst = ranking.runs.front();
  const std::string kind = worst.failure == FailureKind::OneLink ? "link" : "switch";
  std::vector<TextRow> rows{
      {"lost pairs", "deadlock-free", "bandwidth", "change", "max load", "gap", "changed entries", kind}};
  for (const Run& run : ranking.runs) {
    rows.push_back(
        run.error.empty()
            ? TextRow{with_commas(run.lost_pairs), run.deadlock_freedom(), fmt::format("{:.4f}", run.ebb),
                      fmt::format("{:+.4f}", run.ebb - ranking.intact_ebb), with_commas(run.max_load),
                      analysis::gap_text(run.max_load_gap), with_commas(run.changed_entries), run.label()}
            : TextRow{"not routed", "", "", "", "", "", "", run.element});
  }
  Document text = doc::heading(fmt::format("The worst of {} single {} failures under {}\n",
                                           with_commas(ranking.runs.size()), kind, worst.engine)) +
                  doc::on_page(doc::table(rows));
  rows.resize(std::min(rows.size(), top + 1));
  return text + doc::in_text(text_table(rows, "  ") + '\n');
}

}  // namespace

Rendered render(const SweepResult& result, unsigned top) {
  Document text;
  for (std::size_t i = 0; i < result.points.size(); ++i) {
    const std::string& fabric = result.points[i].fabric;
    if (i > 0 && fabric == result.points[i - 1].fabric) continue;
    text += fabric_text(result, fabric);
    for (const Ranking& ranking : result.rankings) {
      if (ranking.runs.front().fabric == fabric) text += ranking_text(ranking, top);
    }
  }
  text += run_totals(result.runs);
  text += fmt::format("{} runs. Means over the seeds, with 95% confidence intervals.\n",
                      with_commas(result.runs.size()));
  if (std::ranges::any_of(result.runs, [](const Run& run) { return run.lost_pairs > 0; }))
    text += "Bandwidth is among the hosts that are left, so it can rise where pairs are lost.\n";
  if (std::ranges::count(result.runs, "adaptive", &Run::forwarding) > 0)
    text += "Under adaptive forwarding, bandwidth and throughput are those of an ideal split.\n";
  return rendered(std::move(text), json_text(sweep_json(result, top)));
}

Rendered render(const SweepOutcome& outcome, const std::string& folder) {
  return {
      fmt::format("This shard has its {} of the sweep's {} runs in {}; {} were there already.\n",
                  with_commas(outcome.computed + outcome.resumed), with_commas(outcome.run_count), folder,
                  with_commas(outcome.resumed)),
      json_text(
          {{"total_runs", outcome.run_count}, {"computed", outcome.computed}, {"resumed", outcome.resumed}})};
}

Rendered render(const JobArray& array) {
  return {fmt::format("{} runs in {} shards. Submit them, and the merge, with:\n\n  {}\n",
                      with_commas(array.run_count), array.shards, array.submission),
          json_text({{"total_runs", array.run_count},
                     {"shards", array.shards},
                     {"shard_script", array.shard_script},
                     {"merge_script", array.merge_script},
                     {"submit", array.submission}})};
}

void write_sweep_files(const std::string& folder, const SweepResult& result, unsigned top) {
  make_folder(folder);
  const Json sweep = sweep_json(result, top);
  const auto [whole, runs, summary, singles] = sweep_file_names;
  std::vector<NamedText> files{
      {whole, json_text(sweep)}, {runs, csv_table(sweep["runs"])}, {summary, csv_table(sweep["points"])}};
  if (!result.rankings.empty()) files.push_back({singles, csv_table(single_failures_json(result, max_runs))});
  write_files(folder, files);
}

}  // namespace weft
