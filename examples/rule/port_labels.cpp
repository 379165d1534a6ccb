// An Ethernet rule as a plug-in, for a site that writes "to DEVICE:PORT" in the description of each uplink.

#include <optional>
#include <string>

#include "discovery/ethernet/plugin.hpp"

namespace {

using namespace weft::eth;

/// The port that this port's label names, if it exists.
std::optional<PortId> labelled_port(const Findings& findings, PortId at) {
  const std::string& label = findings.port(at).alias;
  const std::size_t colon = label.find(':');
  if (!label.starts_with("to ") || colon == std::string::npos) return std::nullopt;
  return findings.find({label.substr(3, colon - 3), label.substr(colon + 1)});
}

/// Labels go stale, so both ends must be up and must name each other.
void link_by_labels(Findings& findings) {
  for (const DeviceId id : findings.devices.ids()) {
    for (PortIndex port = 0; port < findings.devices[id].ports.size(); ++port) {
      const PortId near{id, port};
      const std::optional<PortId> far = labelled_port(findings, near);
      if (!far || !findings.port(near).up) continue;
      if (findings.port(*far).up && labelled_port(findings, *far) == near) {
        findings.link(near, *far, findings.name(near) + " is labelled '" + findings.port(near).alias + "'");
      } else {
        findings.doubts.emplace(near, "is labelled for " + findings.name(*far) + ", which does not agree");
      }
    }
  }
}

/// After the announcements, which are stronger evidence, and before LACP.
void add_rules(RuleSet& rules) {
  rules.add({"port-labels", "link two ports whose descriptions name each other", link_by_labels}, "lacp");
}

}  // namespace

WEFT_RULE_PLUGIN(add_rules)
