// Permutations are drawn in batches, each from its own seed. Batches run in parallel and are summed in order.
#include "analysis/diagnosis/host_bandwidth.hpp"

#include <algorithm>

#include "sim/traffic/sharing.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace weft::diagnosis {
namespace {

constexpr std::size_t batches = 16;
/// The sample has about this many flows, within the bounds on the rounds of a batch.
constexpr std::size_t flows_in_all = 1'000'000;
constexpr std::size_t least_rounds = 4, most_rounds = 100;

/// Each host sends to the next of a shuffled ring.
void add_round(const traffic::Network& network, const std::vector<EndpointId>& ring, traffic::Paths& paths,
               IdVector<EndpointId, double>& sums) {
  std::vector<traffic::Flow> flows(ring.size());
  for (std::size_t i = 0; i < ring.size(); ++i) flows[i] = {ring[i], ring[(i + 1) % ring.size()]};
  network.find_paths(flows, paths);
  traffic::LinkSharing sharing(network.rates());
  sharing.load(paths);
  for (std::size_t i = 0; i < flows.size(); ++i) {
    const double gbps = sharing.equal_share_gbps(paths, i);
    sums[flows[i].source] += gbps;
    sums[flows[i].destination] += gbps;
  }
}

}  // namespace

std::map<PortRef, double> host_bandwidths(const Fabric& fabric, const Routing& routing, std::uint64_t seed) {
  const auto& endpoints = fabric.graph().endpoints();
  std::vector<EndpointId> hosts;
  for (const EndpointId id : endpoints.ids()) {
    if (endpoints[id].is_host()) hosts.push_back(id);
  }
  if (hosts.size() < 2) return {};
  std::ranges::sort(hosts, {}, [&](EndpointId id) { return endpoints[id].address.lid; });
  const std::size_t rounds = std::clamp(flows_in_all / batches / hosts.size(), least_rounds, most_rounds);
  const traffic::Network network(fabric, routing);
  std::vector sums(batches, IdVector<EndpointId, double>(endpoints.size()));
  run_tasks(batches, [&](std::size_t batch, std::size_t /*worker*/) {
    std::mt19937_64 random(seed * batches + batch);
    std::vector<EndpointId> ring = hosts;
    traffic::Paths paths;
    for (std::size_t round = 0; round < rounds; ++round) {
      seeded_shuffle(ring, random);
      add_round(network, ring, paths, sums[batch]);
    }
  });
  std::map<PortRef, double> means;
  for (const EndpointId id : hosts) {
    double& mean = means[endpoints[id].port];
    for (const auto& batch : sums) mean += batch[id] / static_cast<double>(2 * batches * rounds);
  }
  return means;
}

}  // namespace weft::diagnosis
