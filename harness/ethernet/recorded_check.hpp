// A site's own network as a test: discovery on its walks, against the links that it expects.
#pragma once

#include "harness/ethernet/discovery_run.hpp"
#include "harness/ethernet/found_network.hpp"
#include "harness/stage.hpp"

namespace weft::eth {

struct ExpectedLinks {
  std::vector<Link> links;
  bool partial = false;
};

/// Nothing for an empty path.
std::optional<ExpectedLinks> read_expected_links(const std::string& path, bool partial);

struct CheckedResult {
  KnownPorts ports;
  std::optional<LinkComparison> comparison;
};

CheckedResult check_result(std::span<const snmp::Walk> walks, const RuleSet& rules, const Topology& found,
                           const std::optional<ExpectedLinks>& expected);

FoundMap map_of(const std::string& name, const Topology& found, const CheckedResult& checked);

/// The settings of a stage that reads walks.
struct RecordedCheck {
  std::string walks;
  std::string links;
  bool partial = false;
  RuleSet rules;
};

/// The figures, summary and details of such a stage.
StepResult recorded_result(const Topology& found, std::size_t agents,
                           const std::optional<LinkComparison>& comparison);

StepResult run_recorded(const RecordedCheck& check, bool for_page);

}  // namespace weft::eth
