// Rules: small named steps from packets to links. A new one is a function in rules/ and a line in rules.def.
#pragma once

#include <variant>

#include "discovery/ethernet/findings.hpp"

namespace weft {
class JsonValue;
}

namespace weft::eth {

/// What the collector puts up with. Each is set by the rule of the same name.
struct Tolerances {
  bool retry = false;
  bool walk_without_get = false;
  bool smaller_bulks = false;
  bool unordered_walks = false;
  bool endless_walks = false;
  bool skip_stalled = false;
  bool vlan_contexts = false;
};

/// The kind of its function is a rule's phase. Phases run in this order, and rules in theirs within a phase.
using CollectRule = std::function<void(Tolerances&)>;
using CleanRule = std::function<void(snmp::Tables&)>;  // brings one agent's rows into standard form
using ReadRule = std::function<void(const snmp::Tables&, Device&)>;  // reads them into one device
using InferRule = std::function<void(Findings&)>;                    // works on all devices

struct Rule {
  std::string name;
  std::string summary;
  std::variant<CollectRule, CleanRule, ReadRule, InferRule> apply;

  std::string_view phase() const;
};

/// Each member that takes a name throws InputError if no rule has it.
class RuleSet {
 public:
  /// The built-in rules, all switched on.
  RuleSet();

  SiteFacts site;

  /// Those that are switched on.
  std::vector<const Rule*> active() const;
  Tolerances tolerances() const;

  void disable(std::string_view name);
  /// Puts these rules in this order, in the places that they hold now.
  void reorder(const std::vector<std::string>& names);
  /// Adds a rule of the caller's, at the end or before another.
  void add(Rule rule, std::string_view before = {});

  /// Applies "disable", "order" and the site facts of a rules file, or of a scenario's "rules".
  void read(const JsonValue& object);
  void read_file(const std::string& path);

 private:
  std::size_t position(std::string_view name) const;

  std::vector<Rule> rules_;
  std::set<std::string, std::less<>> disabled_;
};

/// The result does not depend on the order of the walks.
Topology infer_topology(std::span<const snmp::Walk> walks, const RuleSet& rules = {});

/// One walk after the cleaning and reading rules.
Device device_of(const snmp::Walk& walk, const RuleSet& rules);

namespace rules {
#define WEFT_COLLECT(name, member, summary)
#define WEFT_CLEAN(name, function, summary) void function(snmp::Tables& tables);
#define WEFT_READ(name, function, summary) void function(const snmp::Tables& tables, Device& device);
#define WEFT_INFER(name, function, summary) void function(Findings& findings);
#include "discovery/ethernet/rules.def"
}  // namespace rules

}  // namespace weft::eth
