#include "sim/traffic/collectives/machine.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace weft::traffic {

std::size_t MachineModel::ports_for(std::size_t ranks) const {
  if (ranks % ranks_per_port != 0)
    throw InputError(fmt::format("{} ranks cannot be placed with {} on each port", ranks, ranks_per_port));
  return ranks / ranks_per_port * ports_per_rank;
}

InnerDomains::InnerDomains(const Network& network, const MachineModel& model)
    : network_(&network), model_(model) {
  if (model.inner_size == 0) return;
  const std::vector<MachinePorts> machines =
      by_machine(network, HostPool(network.fabric(), std::nullopt, 0).take_rest());
  std::size_t gpus = 1;
  for (const MachinePorts& ports : machines) gpus = std::max(gpus, model.ranks_on(ports.size()));
  if (model.inner_size % gpus != 0) {
    throw InputError(fmt::format("an inner network of {} GPUs cannot be made of machines with {} GPUs each",
                                 model.inner_size, gpus));
  }
  by_machine_.resize(network.graph().endpoints().size());
  for (std::size_t i = 0; i < machines.size(); ++i)
    by_machine_[network.machine_of(machines[i][0])] = machines[i - i % (model.inner_size / gpus)][0];
}

EndpointId InnerDomains::of(EndpointId host) const {
  const EndpointId machine = network_->machine_of(host);
  return model_.inner_size == 0 ? machine : by_machine_[machine];
}

GpuLayout::GpuLayout(Rank ranks) {
  for (Rank rank = 0; rank < ranks; ++rank) gpus.push_back({rank, EndpointId{rank}, EndpointId{rank}});
}

GpuLayout::GpuLayout(const InnerDomains& domains, std::vector<EndpointId> hosts)
    : ports_per_rank(domains.model().ports_per_rank), network_(&domains.network()), hosts_(std::move(hosts)) {
  if (network_->splits_flows()) spreading = Spreading::AllPaths;
  if (network_->routing().forwarding == ForwardingMode::Hashed) spreading = Spreading::PathEach;
  const unsigned sharing = domains.model().ranks_per_port;
  if (hosts_.size() * sharing > max_unicast_lid)
    throw InputError(
        fmt::format("{} ranks are past the limit of {}", hosts_.size() * sharing, max_unicast_lid));
  for (Rank port = 0; port < hosts_.size(); port += ports_per_rank) {
    const EndpointId machine = network_->machine_of(hosts_[port]);
    const Rank last = port + ports_per_rank - 1;
    if (last >= hosts_.size() || network_->machine_of(hosts_[last]) != machine) {
      const Node& adapter = network_->fabric().node(network_->graph().endpoints()[hosts_[port]].port.node);
      throw InputError(
          fmt::format("the ports in use on the machine of {} do not divide into {} for each rank",
                      describe(adapter), ports_per_rank));
    }
    gpus.insert(gpus.end(), sharing, {port, machine, domains.of(hosts_[port])});
  }
}

void GpuLayout::sort_along_tree(std::vector<Rank>& ports) const {
  if (network_ == nullptr) return;
  const SwitchGraph& graph = network_->graph();
  const EndpointId root = hosts_[ports[0]];
  std::vector<std::pair<std::vector<LinkId>, Rank>> branches;  // the links of each route, from the root back
  for (const Rank port : ports) {
    std::vector<LinkId>& links = branches.emplace_back(std::vector<LinkId>{}, port).first;
    for (SwitchId at = graph.endpoints()[hosts_[port]].attached;
         at != no_switch && links.size() < graph.switch_count();) {
      const LinkId link = links.emplace_back(network_->next_link(at, root));
      at = network_->is_channel(link) ? graph.channels()[static_cast<ChannelId>(link)].to : no_switch;
    }
    std::ranges::reverse(links);
  }
  std::ranges::sort(branches);
  for (std::size_t i = 0; i < ports.size(); ++i) ports[i] = branches[i].second;
}

}  // namespace weft::traffic
