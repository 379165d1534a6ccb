#pragma once

#include "routing/engine.hpp"
#include "sim/traffic/placement.hpp"
#include "topologies/builder.hpp"
#include "topologies/load.hpp"

namespace weft::traffic {

inline Fabric one_switch(unsigned hosts) {
  generators::FabricBuilder builder("one switch");
  builder.attach_hosts(builder.add_switch("switch"), hosts);
  return std::move(builder).finish();
}

struct RoutedFabric {
  RoutedFabric(Fabric given, const char* engine, ForwardingMode mode = ForwardingMode::Static)
      : fabric(std::move(given)),
        routing(route(fabric, find_engine(engine), {.forwarding = mode})),
        network(fabric, routing) {}
  RoutedFabric(const char* spec, const char* engine, ForwardingMode mode = ForwardingMode::Static)
      : RoutedFabric(load_fabric(spec), engine, mode) {}

  /// On all hosts, in name order.
  Job job(std::string_view pattern, unsigned samples = 1) const {
    const auto ranks = static_cast<Rank>(fabric.graph().host_count());
    const std::vector<EndpointId> hosts = HostPool(fabric, std::nullopt, 0).take(ranks);
    return {
        std::string(pattern),
        make_pattern(Spec(pattern), {.ranks = ranks, .samples = samples, .fabric = &fabric, .hosts = hosts}),
        hosts};
  }

  Fabric fabric;
  Routing routing;
  Network network;
};

}  // namespace weft::traffic
