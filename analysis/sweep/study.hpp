// A study: fabrics x engines x failures x seeds, as a numbered list of runs that depend on nothing else.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/judging.hpp"
#include "support/fields.hpp"

namespace weft::sweep {

constexpr std::size_t max_runs = 2'000'000;

/// `Links` and `Switches` fail at random. `OneLink` and `OneSwitch` runs fail each in turn.
enum class FailureKind : std::uint8_t { None, Links, Switches, OneLink, OneSwitch };
constexpr std::array<std::string_view, 5> failure_kind_names{"none", "links", "switches", "one_link",
                                                             "one_switch"};

constexpr std::string_view to_string(FailureKind kind) { return failure_kind_names.at(raw(kind)); }
constexpr bool is_single(FailureKind kind) { return kind >= FailureKind::OneLink; }

struct StudyRequest {
  std::vector<std::string> fabrics;
  std::vector<Fabric> loaded;  // if they are in memory already, one for each of those names
  std::vector<std::string> engines{std::string(default_engine)};
  std::vector<std::string> fail_links;  // counts, or shares such as "2%"
  std::vector<std::string> fail_switches;
  std::vector<std::string> single_failures;  // "links", "switches"
  bool keep_connected = false;
  bool repair = false;  // each engine also has its intact routing repaired
  std::string tables;   // of the one fabric, to be repaired
  unsigned seeds = 5;
  std::uint64_t seed = 1;  // the first
  unsigned bisections = 200;
  analysis::EngineRequest routing;
};

Fields fields_of(StudyRequest& request);

struct Run {
  std::size_t number = 0;  // in the study, from 0
  std::string fabric;
  std::string engine;
  FailureKind failure = FailureKind::None;
  std::size_t failed = 0;
  double failed_share = 0;  // of the cables between switches, or of the switches
  std::uint64_t seed = 1;
  std::string element;  // the link or switch of a single failure

  std::string error;  // why the engine could not route; the figures are then 0
  double ebb = 0;     // among the hosts that are left
  double ebb_margin = 0;
  unsigned lanes = 0;
  bool deadlock_free = false;
  // Unknown in a journal of version 1.
  std::optional<bool> deadlock_free_connections;
  std::optional<bool> deadlock_free_level0;
  std::uint64_t max_load = 0;
  // Unknown in a journal that was written without them.
  std::optional<std::uint64_t> max_load_bound;
  std::optional<double> max_load_gap;
  std::uint64_t lost_pairs = 0;       // ordered host pairs of the intact fabric without a route
  std::uint64_t changed_entries = 0;  // against the intact fabric's tables, over what is left of them
  double changed_share = 0;
  std::optional<bool> change_over_safe;  // from those tables; only in a study of repairs
  // Only if a way of forwarding is asked for, or the engine has its own.
  std::optional<std::string> forwarding;
  std::optional<double> max_even_split_load;
  std::optional<double> throughput;  // of random permutations

  /// The element, and a note if its change-over is not safe.
  std::string label() const { return element + (change_over_safe == false ? "; no safe change-over" : ""); }
  /// How many of the three verdicts are known to hold.
  unsigned verdicts_held() const;
  /// "yes", "NO", or the traffic under which it is known to be free of deadlock.
  std::string deadlock_freedom() const;
  bool operator==(const Run&) const = default;
};

/// Calls `visit(name, member)` for each member of a run, as files name them.
template <class AnyRun, class Visit>
void for_each_field(AnyRun& run, const Visit& visit) {
  visit("run", run.number);
  visit("fabric", run.fabric);
  visit("engine", run.engine);
  visit("failure", run.failure);
  visit("failed", run.failed);
  visit("failed_share", run.failed_share);
  visit("seed", run.seed);
  visit("element", run.element);
  visit("ebb", run.ebb);
  visit("ebb_margin", run.ebb_margin);
  visit("lanes", run.lanes);
  visit("deadlock_free", run.deadlock_free);
  visit("max_load", run.max_load);
  visit("lost_pairs", run.lost_pairs);
  visit("changed_entries", run.changed_entries);
  visit("changed_share", run.changed_share);
  visit("error", run.error);
  visit("deadlock_free_connections", run.deadlock_free_connections);
  visit("deadlock_free_level0", run.deadlock_free_level0);
  visit("max_load_bound", run.max_load_bound);
  visit("max_load_gap", run.max_load_gap);
  visit("change_over_safe", run.change_over_safe);
  visit("forwarding", run.forwarding);
  visit("max_even_split_load", run.max_even_split_load);
  visit("throughput", run.throughput);
}

class Study {
 public:
  /// Loads the fabrics and checks every setting.
  explicit Study(StudyRequest request);

  std::size_t run_count() const { return run_count_; }
  /// Covers the settings and the fabrics' contents. Two studies have the same runs if this and the next
  /// agree.
  std::string fingerprint() const;
  /// Each engine with its version: for a plug-in, a digest of its file.
  std::string engine_versions() const;

  /// Does the runs that `wanted` accepts, in parallel. Calls to `finished` come in any order, one at a time.
  void run(const std::function<bool(std::size_t)>& wanted,
           const std::function<void(const Run&)>& finished) const;

 private:
  struct Case {
    FailureKind failure;
    std::size_t failed;
    std::uint64_t seed;
    std::size_t element = 0;  // a ChannelId or a SwitchId
  };
  struct Method {
    std::string name;
    std::string engine;  // for tables, the one that routes from scratch if there is no repair
    bool repairs = false;
    bool reads_tables = false;
  };
  struct Subject {
    Fabric fabric;
    EngineOptions options;
    std::vector<Case> cases;
  };

  std::vector<Case> cases_for(const Fabric& fabric) const;
  Fabric damage(const Fabric& fabric, const Case& what) const;
  Run run_case(const Subject& subject, const Method& method, const Case& what, const Routing* intact) const;

  StudyRequest request_;
  std::vector<Method> methods_;
  std::optional<Routing> tables_;
  std::vector<Subject> subjects_;
  std::size_t run_count_ = 0;
};

}  // namespace weft::sweep
