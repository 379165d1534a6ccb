// Runs the rules, phase by phase.
#include <algorithm>
#include <charconv>
#include <tuple>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth {
namespace {

using namespace snmp;
using enum Column;

Tables cleaned(const Mib& mib, const std::vector<const Rule*>& rules) {
  Tables tables(mib);
  for (const Rule* rule : rules) {
    if (const auto* apply = std::get_if<CleanRule>(&rule->apply)) {
      (*apply)(tables);
      tables.sort();
    }
  }
  return tables;
}

/// One VLAN's bridge adds its ports, and its spanning tree and forwarding rows as that VLAN's.
void merge_context(std::string_view name, const Tables& context, Tables& tables) {
  std::uint32_t vlan = 0;
  if (name.starts_with("vlan-")) name.remove_prefix(5);
  std::from_chars(name.begin(), name.end(), vlan);
  std::vector<Row>& ports = tables[dot1dBasePortIfIndex];
  ports.insert(ports.begin(), context[dot1dBasePortIfIndex].begin(), context[dot1dBasePortIfIndex].end());
  const auto copy = [&](Column from, Column to) {
    for (const Row& row : context[from]) tables.add(to, Oid{vlan} + row.index, row.value);
  };
  for (const Column column : {dot1dStpPortState, dot1dStpPortDesignatedBridge, dot1dStpPortDesignatedPort})
    copy(column, column);
  copy(dot1dTpFdbPort, dot1qTpFdbPort);
  copy(dot1dTpFdbStatus, dot1qTpFdbStatus);
  tables.add(dot1qVlanFdbId, {0, vlan}, gauge(vlan));
}

}  // namespace

Device device_of(const Walk& walk, const RuleSet& rules) {
  const std::vector<const Rule*> active = rules.active();
  Tables tables = cleaned(walk.values, active);
  if (!walk.contexts.empty() && rules.tolerances().vlan_contexts) {
    for (const auto& [name, mib] : walk.contexts) merge_context(name, cleaned(mib, active), tables);
    tables.sort();
  }
  Device device = read_device(tables);
  device.sources = {walk.label};
  for (const Rule* rule : active) {
    if (const auto* apply = std::get_if<ReadRule>(&rule->apply)) (*apply)(tables, device);
  }
  finish_device(tables, device);
  return device;
}

Topology infer_topology(std::span<const Walk> walks, const RuleSet& rules) {
  IdVector<DeviceId, Device> devices;
  devices.reserve(walks.size());
  for (const Walk& walk : walks) devices.push_back(device_of(walk, rules));
  std::ranges::sort(devices, {}, [](const Device& at) { return std::tie(at.system_name, at.sources); });
  Findings findings(std::move(devices), rules.site);
  findings.name_devices();
  for (const Rule* rule : rules.active()) {
    const auto* apply = std::get_if<InferRule>(&rule->apply);
    if (apply == nullptr) continue;
    findings.rule = rule->name;
    (*apply)(findings);
  }
  return std::move(findings).finish();
}

}  // namespace weft::eth
