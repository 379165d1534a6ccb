// Max-min rates, against those of SimGrid's solver on the same paths.

#include <gtest/gtest.h>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>

#include "sim/traffic/sharing.hpp"
#include "support/quick_random.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

namespace s4u = simgrid::s4u;

constexpr double bytes_a_gbit = 1.25e8;

struct TwinFlow {
  std::string fabric;
  s4u::Host* source;
  s4u::Host* destination;
  unsigned volume;  // SimGrid gets so many equal transfers
  double gbps;
  std::vector<s4u::CommPtr> transfers;
};

/// Copies the links of a fabric and the paths of random flows, with Weft's rate for each.
void add_random_flows(const char* spec, const char* engine, s4u::NetZone& zone,
                      std::vector<TwinFlow>& twins) {
  const RoutedFabric routed(spec, engine);
  const std::vector<EndpointId> hosts = routed.job("ring").hosts;
  QuickRandom random(twins.size());
  std::vector<Flow> flows;
  while (flows.size() < 120) {
    const Flow flow{hosts[random.below(hosts.size())], hosts[random.below(hosts.size())],
                    1.0 + random.below(3)};
    if (flow.source != flow.destination) flows.push_back(flow);
  }
  Paths paths;
  routed.network.find_paths(flows, paths);
  IdVector<LinkId, double> rates = routed.network.rates();
  IdVector<LinkId, const s4u::Link*> links;
  for (const LinkId link : rates.ids()) {
    rates[link] = std::max(rates[link], 1.0) / (1 + random.below(2));  // mixed rates
    links.push_back(
        zone.create_link(fmt::format("{} {}", spec, raw(link)), rates[link] * bytes_a_gbit)->seal());
  }
  LinkSharing sharing(rates);
  sharing.load(paths);
  const std::vector<FairRate>& fair = sharing.max_min_rates(flows, paths);
  for (std::size_t i = 0; i < flows.size(); ++i) {
    const auto host = [&](char end) {
      return zone.create_host(fmt::format("{}{}", end, twins.size()), 1.0)->seal();
    };
    const TwinFlow twin{spec, host('s'), host('d'), static_cast<unsigned>(flows[i].volume), fair[i].gbps};
    std::vector<s4u::LinkInRoute> route;
    for (const LinkId link : paths[i]) route.emplace_back(links[link]);
    zone.add_route(twin.source->get_netpoint(), twin.destination->get_netpoint(), nullptr, nullptr, route,
                   false);
    twins.push_back(twin);
  }
}

// SimGrid allows one engine in a process, so this is one test.
TEST(MaxMin, AgreesWithSimGrid) {
  s4u::Engine engine("test");
  for (const char* plain : {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0"})
    s4u::Engine::set_config(plain);
  s4u::NetZone* zone = s4u::create_full_zone("all");
  std::vector<TwinFlow> twins;
  add_random_flows("fattree:radix=8,levels=3,fail_links=9", "weave", *zone, twins);
  add_random_flows("fattree:radix=12,taper=3", "ftree", *zone, twins);
  add_random_flows("torus:dims=5x4,hosts=3", "dor", *zone, twins);
  add_random_flows("mesh:dims=6,hosts=8", "minhop", *zone, twins);
  zone->seal();

  constexpr double endless = 1e12;  // bytes; none is done within the second that is simulated
  for (TwinFlow& twin : twins) {
    while (twin.transfers.size() < twin.volume)
      twin.transfers.push_back(s4u::Comm::sendto_async(twin.source, twin.destination, endless));
  }
  engine.run_until(1);
  for (const TwinFlow& twin : twins) {
    double bytes = 0;
    for (const s4u::CommPtr& transfer : twin.transfers) bytes += endless - transfer->get_remaining();
    EXPECT_NEAR(bytes / bytes_a_gbit / twin.gbps, 1, 1e-6) << twin.fabric;
  }
  engine.run();
}

}  // namespace
}  // namespace weft::traffic
