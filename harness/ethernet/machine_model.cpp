#include "harness/ethernet/machine_model.hpp"

#include "discovery/ethernet/device.hpp"
#include "harness/ethernet/known_ports.hpp"
#include "topologies/machines.hpp"

namespace weft::harness {
namespace {

class Joiner {
 public:
  MachineModel model;

  void add_ethernet(const eth::Topology& topology) {
    for (const eth::Node& node : topology.nodes) {
      model.objects.push_back({node.is_station() ? "node" : fmt::format("eth_{}", kind_of(node)), node.name,
                               node.addresses.empty() ? "" : to_string(node.addresses.front()),
                               spelled(node.mac)});
    }
    for (std::size_t i = 0; i < topology.nodes.size(); ++i) {
      const eth::Node& node = topology.nodes[i];
      if (node.bmc != no_mac) add_part(i, {"bmc", node.name + " bmc", "", spelled(node.bmc)});
      if (!node.is_station()) continue;
      hosts_.add(eth::lower_case(node.name), i);
      hosts_.add(eth::short_name(node.name), i);
    }
    for (const eth::Link& link : topology.links) {
      if (link.segment && topology.segments[*link.segment].hidden_switch) continue;
      model.relations.push_back({ethernet_port(link.a), ethernet_port(link.b), "eth"});
    }
    for (const eth::Segment& segment : topology.segments) {
      if (!segment.hidden_switch) continue;
      const std::size_t hidden = add({"eth_hidden_switch", "behind " + to_string(segment.members.front())});
      for (const eth::End& member : segment.members)
        model.relations.push_back({hidden, ethernet_port(member), "eth"});
    }
  }

  void add_infiniband(const Fabric& fabric) {
    std::map<Guid, std::size_t> owners;
    for (const Machine& machine : machines_of(fabric)) {
      std::optional<std::size_t> match = hosts_.find(eth::lower_case(machine.name));
      if (!match) match = hosts_.find(eth::short_name(machine.name));
      model.joined_hosts += match ? 1 : 0;
      const std::size_t host = match ? *match : add({"node", machine.name});
      for (const Guid guid : machine.adapters) owners[guid] = host;
    }
    IdVector<NodeId, std::size_t> objects;
    for (const Node& node : fabric.nodes()) {
      const auto owner = owners.find(node.guid);
      MachineModel::Object object{
          node.is_switch() ? "ib_switch" : "ib_adapter", node.description,
          node.is_switch() ? std::to_string(raw(node.address(management_port).lid)) : "",
          to_string(node.guid)};
      objects.push_back(owner == owners.end() ? add(std::move(object))
                                              : add_part(owner->second, std::move(object)));
    }
    const auto port = [&](PortRef at) {
      const Node& node = fabric.node(at.node);
      return add_part(objects[at.node], {"ib_port", fmt::format("{} {}", node.description, at.port),
                                         std::to_string(raw(node.address(at.port).lid)),
                                         to_string(node.address(at.port).guid)});
    };
    for (const Cable& cable : fabric.cables())
      model.relations.push_back({port(cable.a), port(cable.b), "ib"});
  }

 private:
  static std::string spelled(MacAddress mac) { return mac == no_mac ? "" : to_string(mac); }

  /// The fabric's own management network knows best which adapters a host has.
  static std::vector<Machine> machines_of(const Fabric& fabric) {
    std::vector<Machine> list;
    for (const EthernetDevice& device : fabric.ethernet().devices) {
      if (!device.adapters.empty()) list.push_back({device.name, device.adapters});
    }
    return list.empty() ? machines(fabric.draft()) : list;
  }

  std::size_t add(MachineModel::Object object) {
    model.objects.push_back(std::move(object));
    return model.objects.size() - 1;
  }

  std::size_t add_part(std::size_t whole, MachineModel::Object part) {
    model.relations.push_back({whole, add(std::move(part)), "contain"});
    return model.objects.size() - 1;
  }

  std::size_t ethernet_port(const eth::End& end) {
    const auto [entry, fresh] = ports_.try_emplace({end.node, end.port, end.mac});
    if (fresh) entry->second = add_part(end.node, {"eth_port", to_string(end), "", spelled(end.mac)});
    return entry->second;
  }

  eth::UniqueIndex<std::string, std::size_t> hosts_;
  std::map<std::tuple<std::size_t, std::string, MacAddress>, std::size_t> ports_;
};

}  // namespace

MachineModel join_networks(const eth::Topology& ethernet, const std::optional<Fabric>& infiniband) {
  Joiner joiner;
  joiner.add_ethernet(ethernet);
  if (infiniband) joiner.add_infiniband(*infiniband);
  return std::move(joiner.model);
}

}  // namespace weft::harness
