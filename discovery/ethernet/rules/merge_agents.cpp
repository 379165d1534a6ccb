// The rule that tells which walks are one device.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"
#include "support/error.hpp"

namespace weft::eth::rules {

/// Walks are of one device if they agree on its name and on its own addresses. The walk with the most rows is
/// kept.
void merge_agents(Findings& findings) {
  const auto linked = [](const Device& device) {
    return std::ranges::any_of(device.neighbours,
                               [](const Neighbour& row) { return row.device.has_value(); });
  };
  const bool ports_are_noted = !findings.claims.empty() || !findings.forbidden.empty() ||
                               !findings.doubts.empty() || !findings.conflicts.empty() || findings.forwarding;
  if (ports_are_noted || std::ranges::any_of(findings.devices, linked)) {
    throw InputError("the rule merge-agents must run before those that find neighbours and links");
  }
  IdVector<DeviceId, Device> merged;
  std::map<std::tuple<std::string, std::set<MacAddress>, std::vector<Ipv4Address>>, DeviceId> known;
  for (Device& device : findings.devices) {
    std::set<MacAddress> macs{device.bridge_mac, chassis_mac(device.chassis)};
    for (const Port& port : device.ports) macs.insert(port.mac);
    macs.erase(no_mac);
    const bool anonymous = macs.empty() && device.addresses.empty();
    const auto [entry, fresh] =
        known.emplace(std::tuple(device.system_name, macs, device.addresses), DeviceId(merged.size()));
    if (fresh || anonymous || !device.polled()) {
      merged.push_back(std::move(device));
      continue;
    }
    Device& kept = merged[entry->second];
    std::vector<std::string> sources = kept.sources;
    sources.insert(sources.end(), device.sources.begin(), device.sources.end());
    if (device.neighbours.size() + device.sightings.size() > kept.neighbours.size() + kept.sightings.size())
      kept = std::move(device);
    kept.sources = std::move(sources);
  }
  findings.devices = std::move(merged);
  findings.name_devices();
}

}  // namespace weft::eth::rules
