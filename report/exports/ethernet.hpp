// The result of Ethernet discovery in formats for other tools.
#pragma once

#include "harness/ethernet/known_ports.hpp"

namespace weft::exports {

struct EthernetResult {
  const std::string& name;
  const eth::Topology& topology;
  const eth::KnownPorts& ports;
};

struct EthernetExport {
  std::string_view name;
  std::string_view extension;  // that implies it
  std::string (*write)(const EthernetResult& result) = nullptr;
};

std::vector<std::string> ethernet_formats();

/// The format that is `given`, or else the one that `path` implies. Throws InputError if there is neither.
const EthernetExport& ethernet_export_for(const std::string& path, const std::string& given);

std::string write_ethernet_dot(const EthernetResult& result);
std::string write_ethernet_graphml(const EthernetResult& result);
/// Warns of the links that are no cables between two named, physical ports, as NetBox would refuse them.
std::string write_netbox_cables(const EthernetResult& result);

}  // namespace weft::exports
