#include "sim/snmp/quirk.hpp"

namespace weft::snmp {

std::span<const Quirk> quirks() {
  using namespace effects;
  static constexpr Quirk all[] = {
#define WEFT_PERSONA(name, function, scope, summary) {name, QuirkScope::scope, summary, function, nullptr},
#define WEFT_TABLES(name, function, scope, summary) {name, QuirkScope::scope, summary, nullptr, function},
#define WEFT_BOTH(name, function, scope, summary) {name, QuirkScope::scope, summary, function, function},
#include "sim/snmp/quirks.def"
  };
  return all;
}

std::span<const Profile> profiles() {
  static const std::vector<Profile> all{
      {"standard", {}},
      {"cisco-like", {"cdp", "per-vlan-contexts", "lldp-port-unrelated", "lag-in-vendor-table"}},
      {"juniper-like",
       {"lldp-port-collides", "fdb-id-is-not-vlan", "port-zero-rows", "chassis-differs",
        "address-time-mark"}},
      {"arista-like", {"lldp-port-is-bridge-port", "partial-dot1d"}},
      {"alcatel-like", {"lldp-port-is-bridge-port", "q-bridge-holds-ifindex", "text-macs"}},
      {"dell-like", {"lldp-port-is-ifindex", "text-macs", "placeholder-name"}},
      {"sonic-like", {"bridge-ports-from-zero", "one-mac", "lag-in-stack-only"}},
      {"procurve-like", {"cdp-copies-lldp", "useless-addresses", "port-zero-rows", "trailing-nul"}},
      {"fortinet-like",
       {"fdb-by-row-number", "address-without-length", "moving-time-mark", "chassis-is-name"}},
      {"mikrotik-like", {"lldp-one-part-index", "no-bridge-port-table", "get-fails", "text-macs"}},
      {"tplink-like", {"lldp-two-part-index", "quoted-text", "long-port-names", "bulk-too-big"}},
      {"paloalto-like", {"lldp-v2-only", "text-macs"}},
      {"enterasys-like", {"endless-time-filter", "repeated-descriptions"}}};
  return all;
}

}  // namespace weft::snmp
