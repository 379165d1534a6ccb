#include "harness/shrink_walks.hpp"

#include <fmt/format.h>

#include "harness/shrink_runs.hpp"
#include "support/error.hpp"
#include "support/progress_timer.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::harness {
namespace {

using snmp::Oid;
using Walks = std::vector<snmp::Walk>;

struct WalkValue {
  std::size_t walk;
  std::string context;
  snmp::Binding binding;
};

enum class Grain : std::uint8_t { Context, Table, Row, Value };

/// A value outside the known columns is a row of its own, and all such values are one table.
std::pair<Oid, Oid> table_and_row(const Oid& name) {
  const auto all = snmp::columns();
  const auto after = std::ranges::upper_bound(all, name, {}, &snmp::ColumnInfo::oid);
  if (after == all.begin() || !snmp::starts_with(name, (after - 1)->oid)) return {{}, name};
  const Oid& column = (after - 1)->oid;
  return {Oid(column.begin(), column.end() - 1), Oid(name.begin() + column.size(), name.end())};
}

std::vector<WalkValue> values_of(const Walks& walks) {
  std::vector<WalkValue> values;
  for (std::size_t walk = 0; walk < walks.size(); ++walk) {
    const auto add = [&](const std::string& context, const snmp::Mib& mib) {
      for (std::size_t i = 0; i < mib.size(); ++i) values.push_back({walk, context, mib[i]});
    };
    add("", walks[walk].values);
    for (const auto& [context, mib] : walks[walk].contexts) add(context, mib);
  }
  return values;
}

using ValueGroups = std::vector<std::vector<const WalkValue*>>;

ValueGroups grouped(const std::vector<WalkValue>& values, Grain grain) {
  std::map<std::tuple<std::size_t, std::string_view, Oid, Oid>, std::vector<const WalkValue*>> groups;
  for (const WalkValue& value : values) {
    auto [table, row] = table_and_row(value.binding.name);
    if (grain == Grain::Value) row = value.binding.name;
    groups[{value.walk, value.context, grain >= Grain::Table ? table : Oid(),
            grain >= Grain::Row ? row : Oid()}]
        .push_back(&value);
  }
  ValueGroups list;
  for (auto& entry : groups) list.push_back(std::move(entry.second));
  return list;
}

/// An agent or a context without values has no file, so it is left out.
Walks walks_of(const ValueGroups& groups, const std::vector<std::string>& labels) {
  std::map<std::size_t, std::map<std::string, snmp::Mib::Builder>> builders;
  for (const auto& group : groups) {
    for (const WalkValue* value : group)
      builders[value->walk][value->context].add(value->binding.name, value->binding.value);
  }
  Walks walks;
  for (auto& [number, contexts] : builders) {
    snmp::Walk& walk = walks.emplace_back(snmp::Walk{labels[number]});
    for (auto& [context, builder] : contexts)
      (context.empty() ? walk.values : walk.contexts[context]) = std::move(builder).finish();
  }
  return walks;
}

ScenarioSize size_of(const Walks& walks, const std::optional<eth::ExpectedLinks>& expected) {
  ScenarioSize size{
      .stages = 1, .agents = walks.size(), .expected_links = expected ? expected->links.size() : 0};
  for (const snmp::Walk& walk : walks) {
    const std::vector<WalkValue> values = values_of({walk});
    size.tables += grouped(values, Grain::Table).size();
    size.values += values.size();
  }
  return size;
}

class WalkShrinker {
 public:
  WalkShrinker(const eth::RecordedCheck& check, const std::vector<Expectation>& expectations)
      : rules_(check.rules), expected_(eth::read_expected_links(check.links, check.partial)) {
    const QuietLog quiet;
    walks_ = snmp::read_walks(check.walks);
    const Trial first = run(walks_, expected_);
    std::vector<Check> failed;
    for (const Expectation& expectation : expectations) {
      const Check checked = weft::check(expectation, first.figures);
      if (!checked.passed && checked.found && expectation.figure != "seconds") failed.push_back(checked);
    }
    if (failed.empty())
      throw JobFailure("the stage fails on no figure of its walks, so there is nothing to shrink");
    const auto wrong =
        std::ranges::find(failed, "wrong", [](const Check& at) { return at.expectation.figure; });
    failed_ = wrong != failed.end() ? *wrong : failed.front();  // a wrong link often explains a missing one
    choose_fault(first);
    result_.before = size_of(walks_, expected_);
  }

  ShrunkWalks shrink() && {
    cut_runs([&] { return walks_.size(); },
             [&](std::size_t first, std::size_t count) {
               Walks trial = walks_;
               cut_items(trial, first, count);
               return attempt(std::move(trial));
             });
    for (bool any = true; std::exchange(any, false);) {
      for (const Grain grain : {Grain::Context, Grain::Table, Grain::Row, Grain::Value})
        any |= cut_values(grain);
    }
    if (expected_) cut_links();
    result_.failure = fault_.empty() ? to_string(failed_) : fault_;
    result_.after = size_of(walks_, expected_);
    result_.walks = std::move(walks_);
    if (expected_) result_.links = std::move(expected_->links);
    return std::move(result_);
  }

 private:
  struct Trial {
    eth::Topology found;
    std::optional<eth::LinkComparison> comparison;
    std::vector<Figure> figures;
  };

  Trial run(const Walks& walks, const std::optional<eth::ExpectedLinks>& expected) {
    ++result_.trials;
    Trial trial{eth::infer_topology(walks, rules_)};
    trial.comparison = check_result(walks, rules_, trial.found, expected).comparison;
    trial.figures = eth::recorded_result(trial.found, walks.size(), trial.comparison).figures;
    return trial;
  }

  /// The faults in the links that the failed figure counts, in words. A duplicate has no ends of its own.
  std::map<std::string, const eth::Link*> faults_in(const Trial& trial) const {
    std::map<std::string, const eth::Link*> faults;
    if (!trial.comparison) return faults;
    const eth::LinkComparison& compared = *trial.comparison;
    const std::string& figure = failed_.expectation.figure;
    const bool too_low = *failed_.found < failed_.expectation.value;
    const auto counts = [&](const std::set<std::string_view>& rising,
                            const std::set<std::string_view>& falling) {
      return (too_low ? falling : rising).contains(figure);
    };
    if (counts({"wrong", "faults"}, {"precision"})) {
      for (std::size_t i = 0; i < compared.wrong.size(); ++i)
        faults["wrong: " + compared.score.wrong[i]] = &compared.wrong[i];
    }
    if (counts({"missing", "faults"}, {"recall", "switch_recall", "found"})) {
      for (std::size_t i = 0; i < compared.missing.size(); ++i)
        faults["missing: " + compared.score.missing[i]] = &compared.missing[i];
    }
    if (counts({"duplicates", "faults"}, {})) {
      for (const std::string& line : compared.score.repeated) faults["duplicate: " + line] = nullptr;
    }
    return faults;
  }

  /// Who the polled devices at the ends of a link are, and whom they hear there or on a port that is not
  /// known.
  std::set<std::string> evidence_at(const eth::Link* link, const Trial& trial, const Walks& walks) const {
    std::set<std::string> facts;
    if (link == nullptr) return facts;
    for (const eth::End* end : {&link->a, &link->b}) {
      if (end->node >= trial.found.nodes.size()) continue;
      for (const snmp::Walk& walk : walks) {
        if (std::ranges::count(trial.found.nodes[end->node].sources, walk.label) == 0) continue;
        const eth::Device device = device_of(walk, rules_);
        facts.insert(fmt::format("{} is {} {}", walk.label, device.system_name, device.chassis.bytes));
        for (const eth::Neighbour& row : device.neighbours) {
          if (row.local_port && device.ports[*row.local_port].name != end->port) continue;
          facts.insert(fmt::format("{} hears {} {} {} on {}", walk.label, row.name, row.chassis.bytes,
                                   row.port_id.bytes, row.local_port ? end->port : ""));
        }
      }
    }
    return facts;
  }

  void choose_fault(const Trial& first) {
    const auto faults = faults_in(first);
    if (faults.empty()) return;
    fault_ = faults.begin()->first;
    evidence_ = evidence_at(faults.begin()->second, first, walks_);
  }

  bool still_fails(const Walks& walks, const std::optional<eth::ExpectedLinks>& expected) {
    if (walks.empty()) return false;
    if (progress_timer_.is_due())
      progress(fmt::format("{} trials: {} agents left", result_.trials, walks_.size()));
    const QuietLog quiet;
    const Trial trial = run(walks, expected);
    const Check now = check(failed_.expectation, trial.figures);
    const FigureValue& bound = failed_.expectation.value;
    if (now.passed || (*now.found < bound) != (*failed_.found < bound)) return false;
    if (fault_.empty()) {
      failed_ = now;
      return true;
    }
    const auto faults = faults_in(trial);
    return faults.contains(fault_) && evidence_at(faults.at(fault_), trial, walks) == evidence_;
  }

  bool attempt(Walks trial) {
    if (!still_fails(trial, expected_)) return false;
    walks_ = std::move(trial);
    return true;
  }

  bool cut_values(Grain grain) {
    const std::vector<WalkValue> values = values_of(walks_);
    std::vector<std::string> labels;
    for (const snmp::Walk& walk : walks_) labels.push_back(walk.label);
    ValueGroups groups = grouped(values, grain);
    return cut_runs([&] { return groups.size(); },
                    [&](std::size_t first, std::size_t count) {
                      ValueGroups rest = groups;
                      cut_items(rest, first, count);
                      if (!attempt(walks_of(rest, labels))) return false;
                      groups = std::move(rest);
                      return true;
                    });
  }

  /// Links that the small walks still give stay listed, so that the scenario passes once the fault is mended.
  void cut_links() {
    std::vector<eth::Link> found, others;
    {
      const QuietLog quiet;
      const std::vector<bool> is_found = run(walks_, expected_).comparison->is_found;
      for (std::size_t i = 0; i < is_found.size(); ++i)
        (is_found[i] ? found : others).push_back(expected_->links[i]);
    }
    cut_runs([&] { return others.size(); },
             [&](std::size_t first, std::size_t count) {
               std::vector<eth::Link> rest = others;
               cut_items(rest, first, count);
               eth::ExpectedLinks trial{found, expected_->partial};
               trial.links.insert(trial.links.end(), rest.begin(), rest.end());
               if (!still_fails(walks_, trial)) return false;
               others = std::move(rest);
               expected_ = std::move(trial);
               return true;
             });
  }

  const eth::RuleSet& rules_;
  std::optional<eth::ExpectedLinks> expected_;
  Walks walks_;
  Check failed_;
  std::string fault_;  // empty unless the figure counts links
  std::set<std::string> evidence_;
  ProgressTimer progress_timer_;
  ShrunkWalks result_;
};

}  // namespace

ShrunkWalks shrink_walks(const eth::RecordedCheck& check, const std::vector<Expectation>& expectations) {
  return WalkShrinker(check, expectations).shrink();
}

}  // namespace weft::harness
