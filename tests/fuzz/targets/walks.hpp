#pragma once

#include "tests/fuzz/fuzz.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::fuzz {

/// Form feeds part the files. One that starts with @ is a VLAN of the device before it.
inline std::vector<snmp::Walk> read_walk_files(std::string_view bytes) {
  std::vector<snmp::Walk> walks;
  while (!bytes.empty() && walks.size() < 8) {
    std::string_view text = take_until(bytes, '\f');
    const std::string vlan(text.starts_with('@') && !walks.empty() ? take_until(text, '\n').substr(1) : "");
    auto mib = snmp::parse_walk(text_file(text));
    if (!mib) continue;
    const std::string saved = snmp::snmprec_text(*mib);
    require(snmp::snmprec_text(snmp::parse_snmprec({"saved", saved})) == saved, "a walk can be saved");
    if (vlan.empty()) walks.push_back({std::to_string(walks.size())});
    (vlan.empty() ? walks.back().values : walks.back().contexts[vlan]) = std::move(*mib);
  }
  return walks;
}

}  // namespace weft::fuzz
