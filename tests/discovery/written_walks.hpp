// Walks that are written in a test, and their links as text.
#pragma once

#include <algorithm>

#include "discovery/ethernet/rule.hpp"
#include "support/json_input.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::test {

using Words = std::vector<std::string>;

inline Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// From lines such as "ifName.1 Gi1" and "ifPhysAddress.1 Hex-STRING: 02 00 00 00 00 01".
inline snmp::Walk walk(const std::string& label, const Words& lines) {
  std::string text;
  for (const std::string& line : lines) {
    const std::string value = line.substr(line.find(' ') + 1);
    const bool typed = std::isdigit(value[0]) != 0 || value.starts_with("Hex-STRING");
    text += fmt::format("{} = {}{}\n", line.substr(0, line.find(' ')), typed ? "" : "STRING: ", value);
  }
  return {label, snmp::parse_snmpwalk({label, text})};
}

/// A switch whose ports 1 to 4 are called p1 to p4, unless the lines say otherwise.
inline snmp::Walk device(const std::string& name, const Words& lines) {
  Words usual{"sysName.0 " + name};
  for (int port = 1; port <= 4; ++port)
    usual = usual +
            Words{fmt::format("ifName.{0} p{0}", port), fmt::format("dot1dBasePortIfIndex.{0} {0}", port)};
  return walk(name, usual + lines);
}

/// Over LLDP, from a switch.
inline Words hears(int port, const std::string& name, const std::string& far_port) {
  return {fmt::format("lldpRemChassisId.0.{}.1 {}", port, name),
          fmt::format("lldpRemSysName.0.{}.1 {}", port, name),
          fmt::format("lldpRemPortId.0.{}.1 {}", port, far_port),
          fmt::format("lldpRemSysCapEnabled.0.{}.1 (", port)};
}

/// The station 02:00:00:00:00:NN.
inline Words learns(int port, int station, int vlan = 1) {
  return {fmt::format("dot1qTpFdbPort.{}.2.0.0.0.0.{} {}", vlan, station, port)};
}

inline std::string link_text(const std::string& a, const std::string& b) {
  return std::min(a, b) + " = " + std::max(a, b);
}

inline Words links_of(const eth::Topology& topology) {
  Words links;
  for (const eth::Link& link : topology.links)
    links.push_back(link_text(to_string(link.a), to_string(link.b)));
  return links;
}

inline Words links_among(const std::vector<snmp::Walk>& walks, const std::string& rules_json = "{}") {
  eth::RuleSet rules;
  rules.read(parse_json({"rules", rules_json}));
  return links_of(infer_topology(walks, rules));
}

}  // namespace weft::test
