// Returns a lower and an upper bound on the bisection bandwidth.
//
// Below: with L the Laplacian of cable rates, M the hosts of each switch and k the second eigenvalue of
// L x = k M x, a cut with a and b hosts on its sides has at least k a b / (a + b) (Fiedler 1973).
// Above: the best of several orders of the switches, the eigenvector's among them, each split in the
// middle and improved by single moves (Fiduccia and Mattheyses 1982). Serial.

#include "topologies/graph/bisection_bounds.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <queue>

#include "topologies/graph/breadth_first.hpp"
#include "topologies/graph/fiedler.hpp"

namespace weft::graphs {
namespace {

using ChannelRates = IdVector<ChannelId, double>;

constexpr unsigned max_passes = 20;
constexpr unsigned grown_cuts = 8;

Eigenpair spectrum_of(const SwitchGraph& graph, const ChannelRates& rates) {
  std::vector<WeightedArc> arcs;
  for (const ChannelId id : rates.ids())
    arcs.push_back({raw(graph.channels()[id].from), raw(graph.channels()[id].to), rates[id]});
  std::vector<double> hosts;
  for (const SwitchId id : graph.switches()) hosts.push_back(graph.hosts_at(id));
  return smallest_eigenpairs(arcs, hosts, 1, Accuracy::Full).front();
}

class Halves {
 public:
  /// Takes switches in the order of their `keys` until half the hosts are inside.
  Halves(const SwitchGraph& graph, const ChannelRates& rates, const std::vector<double>& keys)
      : graph_(&graph), rates_(&rates), inside_(graph.switch_count()), gain_(graph.switch_count()) {
    std::vector<SwitchId> order;
    for (const SwitchId id : graph.switches()) {
      order.push_back(id);
      surplus_ -= graph.hosts_at(id);
      for (const ChannelId channel : graph.channels_from(id)) gain_[id] -= rates[channel];
    }
    std::ranges::stable_sort(order, {}, [&](SwitchId id) { return keys[raw(id)]; });
    for (const SwitchId id : order) {
      if (surplus_ + long{graph.hosts_at(id)} < 0) move(id);
    }
    for (unsigned pass = 0; pass < max_passes && improve();) ++pass;
  }

  /// Less is better: evenness comes first.
  std::pair<long, double> cost() const { return {std::abs(surplus_), gbps_}; }
  bool on_smaller_side(SwitchId id) const { return inside_[id] == (surplus_ <= 0); }

 private:
  void move(SwitchId id) {
    gbps_ -= gain_[id];
    gain_[id] = -gain_[id];
    inside_[id] = !inside_[id];
    surplus_ += (inside_[id] ? 2L : -2L) * graph_->hosts_at(id);
    for (const ChannelId channel : graph_->channels_from(id)) {
      const SwitchId to = graph_->channels()[channel].to;
      gain_[to] += (inside_[to] == inside_[id] ? -2 : 2) * (*rates_)[channel];
    }
  }

  /// Moves each switch at most once, never from the lighter side, and keeps the best cut on the way.
  bool improve() {
    using Heap = std::priority_queue<std::pair<double, SwitchId>>;
    std::array<Heap, 3> heaps;  // outside, inside, without hosts
    IdVector<SwitchId, bool> moved(inside_.size());
    const auto push = [&](SwitchId id) {
      if (!moved[id]) heaps[graph_->hosts_at(id) == 0 ? 2 : (inside_[id] ? 1 : 0)].emplace(gain_[id], id);
    };
    for (const SwitchId id : graph_->switches()) push(id);
    std::pair<long, double> best = cost();
    std::vector<SwitchId> since_best;
    bool improved = false;
    while (true) {
      Heap* chosen = nullptr;
      const std::array allowed{surplus_ <= 0, surplus_ >= 0, true};
      for (std::size_t i = 0; i < heaps.size(); ++i) {
        Heap& heap = heaps[i];
        while (!heap.empty() && (moved[heap.top().second] || heap.top().first != gain_[heap.top().second]))
          heap.pop();
        if (allowed[i] && !heap.empty() && (chosen == nullptr || heap.top() > chosen->top())) chosen = &heap;
      }
      if (chosen == nullptr) break;
      const SwitchId id = chosen->top().second;
      moved[id] = true;
      move(id);
      for (const ChannelId channel : graph_->channels_from(id)) push(graph_->channels()[channel].to);
      since_best.push_back(id);
      if (cost() < std::pair(best.first, best.second - 1e-6)) {
        best = cost();
        since_best.clear();
        improved = true;
      }
    }
    for (const SwitchId id : since_best) move(id);
    return improved;
  }

  const SwitchGraph* graph_;
  const ChannelRates* rates_;
  IdVector<SwitchId, bool> inside_;
  IdVector<SwitchId, double> gain_;  // what the cut loses if the switch changes sides
  long surplus_ = 0;                 // hosts inside less hosts outside
  double gbps_ = 0;
};

/// The order in which a breadth-first search reaches the switches.
std::vector<double> grown_from(const SwitchGraph& graph, SwitchId root) {
  std::vector<double> keys(graph.switch_count(), graph.switch_count());
  BreadthFirst search(graph.switch_count());
  for (double rank = 0; const SwitchId id : search.spread(root, over_channels(graph))) keys[raw(id)] = rank++;
  return keys;
}

Halves best_cut(const Fabric& fabric, const ChannelRates& rates, const std::vector<double>& eigenvector) {
  const SwitchGraph& graph = fabric.graph();
  Halves best(graph, rates, eigenvector);
  const auto consider = [&](const std::vector<double>& keys) {
    if (Halves cut(graph, rates, keys); cut.cost() < best.cost()) best = std::move(cut);
  };
  std::vector<double> keys(graph.switch_count());
  consider(keys);  // GUIDs often follow the racks.
  for (std::size_t axis = 0; axis < fabric.node(SwitchId{0}).coordinates.size(); ++axis) {
    for (const SwitchId id : graph.switches()) {
      const std::vector<int>& place = fabric.node(id).coordinates;
      keys[raw(id)] = axis < place.size() ? place[axis] : 0;
    }
    consider(keys);
  }
  for (std::size_t i = 0; i < grown_cuts; ++i)
    consider(grown_from(graph, graph.switches()[i * graph.switch_count() / grown_cuts]));
  return best;
}

}  // namespace

IdVector<CableId, double> cable_rates(const Fabric& fabric) {
  IdVector<CableId, double> rates;
  std::map<double, std::size_t> counts{{data_rate_gbps(LinkRate{}), 0}};
  for (const Cable& cable : fabric.cables()) {
    rates.push_back(data_rate_gbps(cable.rate));
    if (rates.back() > 0) ++counts[rates.back()];
  }
  const auto commonest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  std::ranges::replace(rates, 0.0, commonest->first);
  return rates;
}

std::optional<BisectionBounds> bisection_bounds(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  std::size_t leaves = 0;
  for (const SwitchId id : graph.switches()) leaves += graph.hosts_at(id) > 0 ? 1 : 0;
  if (leaves < 2) return std::nullopt;

  const IdVector<CableId, double> by_cable = cable_rates(fabric);
  const auto rate_at = [&](PortRef port) { return by_cable[fabric.cable_at(port).value()]; };
  ChannelRates rates;
  for (const Channel& channel : graph.channels())
    rates.push_back(channel.from == channel.to ? 0 : rate_at({graph.node_of(channel.from), channel.port}));
  const Eigenpair spectrum = spectrum_of(graph, rates);
  const Halves cut = best_cut(fabric, rates, spectrum.vector);

  BisectionBounds bounds;
  for (const SwitchId id : graph.switches()) {
    (cut.on_smaller_side(id) ? bounds.side_hosts : bounds.other_hosts) += graph.hosts_at(id);
    if (!cut.on_smaller_side(id)) continue;
    bounds.side.push_back(id);
    for (const ChannelId channel : graph.channels_from(id)) {
      if (cut.on_smaller_side(graph.channels()[channel].to)) continue;
      bounds.upper_gbps += rates[channel];
      ++bounds.cut_cables;
    }
  }
  for (const Endpoint& host : graph.endpoints()) {
    if (host.is_host() && host.attached != no_switch) bounds.full_gbps += rate_at(host.port) / 2;
  }
  // The factor covers rounding, where the bound is tight.
  bounds.lower_gbps = std::max(0.0, spectrum.value * (1 - 1e-7) - 1e-9) * bounds.side_hosts *
                      bounds.other_hosts / (bounds.side_hosts + bounds.other_hosts);
  return bounds;
}

}  // namespace weft::graphs
