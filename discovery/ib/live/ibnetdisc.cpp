#include <algorithm>
#include <unordered_map>

#include <infiniband/ibnetdisc.h>

#include "discovery/ib/live.hpp"
#include "discovery/ib/survey.hpp"
#include "support/error.hpp"

namespace weft::ib {
namespace {

template <class Byte>
Block block_from(const Byte* bytes) {
  Block block;
  std::copy_n(bytes, block.size(), block.begin());
  return block;
}

SurveyedNode copy_node(const ibnd_node_t& found) {
  SurveyedNode node(block_from(found.info));
  node.description = block_from(found.nodedesc);
  node.switch_info = block_from(found.switchinfo);
  for (const PortNumber number : node.ports.ids()) {
    const ibnd_port_t* port = found.ports[raw(number)];
    if (port == nullptr) continue;
    node.ports[number] = {.info = block_from(port->info),
                          .guid = Guid{port->guid},
                          .fdr10 = get<bool>(port->ext_info, mellanox_port_info::fdr10_active)};
  }
  return node;
}

Survey copy_fabric(const ibnd_fabric_t& fabric) {
  Survey survey;
  std::unordered_map<const ibnd_node_t*, NodeId> ids;
  for (const ibnd_node_t* node = fabric.nodes; node != nullptr; node = node->next) {
    if (is_plausible(block_from(node->info))) ids.emplace(node, survey.nodes.add(copy_node(*node)));
  }
  for (const auto& [node, id] : ids) {
    for (int number = 1; number <= node->numports; ++number) {
      const ibnd_port_t* far = node->ports[number] == nullptr ? nullptr : node->ports[number]->remoteport;
      if (far == nullptr || far == node->ports[number] || far->portnum == 0 || !ids.contains(far->node))
        continue;
      survey.connect({id, static_cast<PortNumber>(number)},
                     {ids.at(far->node), static_cast<PortNumber>(far->portnum)});
    }
  }
  if (!ids.contains(fabric.from_node)) throw JobFailure("the local port does not answer");
  survey.origin = PortRef{ids.at(fabric.from_node), static_cast<PortNumber>(fabric.from_portnum)};
  return survey;
}

}  // namespace

Discovery discover_by_ibnetdisc(const LivePort& port, const RequestOptions& options) {
  ibnd_config config{};
  config.max_smps = options.in_flight;
  config.timeout_ms = options.timeout_ms;
  config.retries = options.retries;
  config.flags = IBND_CONFIG_MLX_EPI;
  std::string adapter = port.adapter;
  const std::unique_ptr<ibnd_fabric_t, decltype(&ibnd_destroy_fabric)> fabric(
      ibnd_discover_fabric(adapter.empty() ? nullptr : adapter.data(), static_cast<int>(port.port), nullptr,
                           &config),
      ibnd_destroy_fabric);
  if (!fabric) throw JobFailure("libibnetdisc could not walk the fabric");
  return conclude(copy_fabric(*fabric), GapCause::NoAnswer, {.sent = fabric->total_mads_used});
}

}  // namespace weft::ib
