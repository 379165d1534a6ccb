// What an operator knows and SNMP does not show.
#pragma once

#include <map>

#include "topologies/ethernet/network.hpp"

namespace weft::eth {

struct NamedPort {
  std::string device;
  std::string port;
};

struct NamedLink {
  NamedPort a;
  NamedPort b;
};

struct InventoryHost {
  std::string name;
  std::vector<std::pair<std::string, MacAddress>> interfaces;
  MacAddress bmc = no_mac;
  std::vector<MacAddress> guests;
};

struct SiteFacts {
  std::map<std::string, std::string> rename;  // from a sysName, or a walk's address or file
  std::vector<InventoryHost> hosts;
  std::vector<NamedLink> links;
  std::vector<NamedLink> not_links;
  std::vector<NamedPort> ignore_ports;
  std::vector<MacAddress> ignore_macs;
};

}  // namespace weft::eth
