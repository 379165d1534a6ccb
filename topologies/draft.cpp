#include "topologies/draft.hpp"

#include <algorithm>
#include <array>

#include "support/error.hpp"

namespace weft {
namespace {

constexpr std::uint16_t aggregation_device_id = 0xcf09;

class LidPool {
 public:
  bool claim(unsigned first, unsigned count) {
    if (first == 0 || first % count != 0 || first + count > taken_.size()) return false;
    for (unsigned lid = first; lid < first + count; ++lid) {
      if (taken_[lid]) return false;
    }
    std::fill_n(taken_.begin() + first, count, true);
    return true;
  }

  Lid claim_lowest(const PortAddress& address) {
    for (unsigned& next = next_by_lmc_.at(address.lmc); next <= max_unicast_lid;
         next += address.lid_count()) {
      if (claim(next, address.lid_count())) return static_cast<Lid>(next);
    }
    throw InputError(fmt::format("the fabric needs more than the limit of {} unicast LIDs", max_unicast_lid));
  }

 private:
  std::vector<bool> taken_ = std::vector<bool>(max_unicast_lid + 1);
  std::array<unsigned, max_lmc + 1> next_by_lmc_{};
};

std::vector<Lid> give_free_lids(FabricDraft& draft) {
  LidPool pool;
  std::vector<PortAddress*> missing;
  for (const PortRef port : addressed_ports(draft)) {
    PortAddress& address = draft.nodes[port.node].ports[port.port];
    if (address.lmc > max_lmc) throw InputError(fmt::format("LMC {} is above {}", address.lmc, max_lmc));
    if (!pool.claim(raw(address.lid), address.lid_count())) missing.push_back(&address);
  }
  std::vector<Lid> given;
  given.reserve(missing.size());
  for (PortAddress* address : missing) given.push_back(address->lid = pool.claim_lowest(*address));
  return given;
}

}  // namespace

NodeId FabricDraft::add_node(NodeKind kind, Guid guid, std::string description, unsigned port_count) {
  if (port_count > max_ports) {
    throw InputError(fmt::format("'{}' has {} ports; the limit is {}", description, port_count, max_ports));
  }
  if (nodes.size() >= max_unicast_lid) {
    throw InputError(
        fmt::format("the fabric has more nodes than the limit of {} unicast LIDs", max_unicast_lid));
  }
  Node node{.kind = kind, .guid = guid, .system_guid = guid, .description = std::move(description)};
  node.ports.resize(port_count + 1);
  if (node.is_switch()) {
    node.ports[management_port].guid = guid;
  } else {
    for (const PortNumber port : node.external_ports()) node.ports[port].guid = Guid{raw(guid) + raw(port)};
  }
  return nodes.add(std::move(node));
}

NodeKind adapter_kind(std::string_view description, std::uint16_t device_id) {
  const bool aggregation =
      device_id == aggregation_device_id || description.find("Aggregation Node") != std::string_view::npos;
  return aggregation ? NodeKind::Aggregation : NodeKind::Adapter;
}

std::vector<PortRef> addressed_ports(const FabricDraft& draft) {
  std::vector<PortRef> ports;
  for (const NodeId node : draft.nodes.ids()) {
    if (draft.nodes[node].is_switch()) ports.push_back({node, management_port});
  }
  for (const Cable& cable : draft.cables) {
    for (const PortRef end : {cable.a, cable.b}) {
      if (!draft.nodes[end.node].is_switch()) ports.push_back(end);
    }
  }
  std::sort(ports.begin(), ports.end());
  return ports;
}

std::size_t assign_missing_lids(FabricDraft& draft) { return give_free_lids(draft).size(); }

std::size_t assign_stand_in_lids(FabricDraft& draft) {
  const std::vector<Lid> given = give_free_lids(draft);
  draft.stand_in_lids.insert(draft.stand_in_lids.end(), given.begin(), given.end());
  std::ranges::sort(draft.stand_in_lids);
  return given.size();
}

}  // namespace weft
