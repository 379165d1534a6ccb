// First-fit lane assignment, as a pipeline with a stage for each lane.
//
// The routes to one destination form a tree, so a stage looks at each switch once a destination, whatever the
// number of hosts. It keeps the routes that leave its lane free of cycles and passes on the rest. Every stage
// takes the destinations in the same order, so the stages run in parallel without changing the result.

#include "routing/engines/common/lane_assignment.hpp"

#include <atomic>

#include <tbb/parallel_pipeline.h>

#include "routing/engines/common/switch_orders.hpp"
#include "routing/engines/common/tree_admission.hpp"
#include "support/cancellation.hpp"
#include "support/parallel.hpp"

namespace weft::algorithms {
namespace {

enum class Routes { BetweenHosts, Others };

struct Pending {
  Lid lid{};
  StepTree tree;
  std::vector<std::uint32_t> waiting;  // source groups without a lane
};

/// A few destinations of one switch on their way through the lanes.
struct Parcel {
  std::span<const std::pair<Lid, const Endpoint*>> destinations;
  std::vector<Pending> pending;
  std::vector<SwitchId> outward;  // in the first tree, which suits the others if paths are shortest
};

/// Whether so many sources wait that a pass over all switches is quicker than following each.
bool is_worth_a_pass(const Pending& pending) { return 2 * pending.waiting.size() > pending.tree.size(); }

class Pipeline {
 public:
  Pipeline(const Fabric& fabric, const SourceGroups& sources, const ForwardingTables& tables, unsigned lanes)
      : graph_(fabric.graph()),
        sources_(sources),
        tables_(tables),
        lanes_(lanes),
        levels_(sources.blank_levels()) {
    for (std::uint32_t group = 0; group < sources.groups().size(); ++group) {
      all_groups_.push_back(group);
      (sources.groups()[group].hosts > 0 ? with_hosts_ : without_hosts_).push_back(group);
    }
  }

  /// False if a route found no lane.
  bool run(Routes routes) {
    constexpr std::size_t entries_per_parcel = 8192;
    Twins twins;
    const Lids lids = destinations(routes, twins);
    const std::size_t parcel_size = 1 + entries_per_parcel / all_groups_.size();
    std::vector<Parcel> parcels(std::min<std::size_t>(4 * worker_limit(), 32));
    std::size_t next = 0;
    std::size_t sent = 0;
    std::atomic<bool> all_placed = true;

    const auto start = [&](tbb::flow_control& flow) -> Parcel* {
      if (next == lids.size() || !all_placed) {
        flow.stop();
        return nullptr;
      }
      const std::size_t first = next;
      while (next < std::min(lids.size(), first + parcel_size) &&
             lids[next].second->attached == lids[first].second->attached)
        ++next;
      Parcel& parcel = parcels[sent++ % parcels.size()];
      parcel.destinations = std::span(lids).subspan(first, next - first);
      return &parcel;
    };
    const auto stage = [](tbb::filter_mode mode, auto work) {
      return tbb::make_filter<Parcel*, Parcel*>(mode, [work](Parcel* parcel) {
        work(*parcel);
        return parcel;
      });
    };
    const auto finish = [&](const Parcel* parcel) {
      for (const Pending& pending : parcel->pending) all_placed = all_placed && pending.waiting.empty();
    };

    constexpr auto in_order = tbb::filter_mode::serial_in_order;
    auto stages = tbb::make_filter<void, Parcel*>(in_order, start) &
                  stage(tbb::filter_mode::parallel, [&](Parcel& parcel) { read_routes(parcel, routes); });
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      stages = stages & stage(in_order, [this, lane](Parcel& parcel) {
                 for (Pending& pending : parcel.pending) fill_lane(lane, pending, parcel.outward);
               });
    }
    tbb::parallel_pipeline(parcels.size(), stages & tbb::make_filter<Parcel*, void>(in_order, finish));
    stop_if_cancelled();
    for (const auto& [model, lid] : twins)
      std::ranges::copy(levels_.toward(model), levels_.toward(lid).begin());
    return all_placed;
  }

  PathLevels levels() && { return std::move(levels_); }

 private:
  using Lids = std::vector<std::pair<Lid, const Endpoint*>>;
  using Twins = std::vector<std::pair<Lid, Lid>>;

  const std::vector<std::uint32_t>& groups_of(Routes routes, const Endpoint& destination) const {
    if (routes == Routes::BetweenHosts) return destination.is_host() ? with_hosts_ : no_groups_;
    return destination.is_host() ? without_hosts_ : all_groups_;
  }

  /// A switch and its aggregation node mostly have the same routes, and then only one goes through the lanes.
  Lids destinations(Routes routes, Twins& twins) const {
    Lids lids;
    for (const SwitchId at : order_) {
      Lid model = no_lid;
      for (const EndpointId id : graph_.endpoints_at(at)) {
        const Endpoint& endpoint = graph_.endpoints()[id];
        if (groups_of(routes, endpoint).empty()) continue;
        for (const Lid lid : endpoint.lids()) {
          if (!endpoint.is_host() && model != no_lid && have_same_paths(at, model, lid)) {
            twins.emplace_back(model, lid);
            continue;
          }
          lids.emplace_back(lid, &endpoint);
          if (!endpoint.is_host()) model = lid;
        }
      }
    }
    return lids;
  }

  bool have_same_paths(SwitchId root, Lid a, Lid b) const {
    const std::span<const PortNumber> first = tables_.toward(a), second = tables_.toward(b);
    return std::ranges::equal(first.first(raw(root)), second.first(raw(root))) &&
           std::ranges::equal(first.subspan(raw(root) + 1), second.subspan(raw(root) + 1));
  }

  void read_routes(Parcel& parcel, Routes routes) const {
    // Trees of earlier parcels are kept for their memory. Nothing waits in them.
    parcel.pending.resize(std::max(parcel.pending.size(), parcel.destinations.size()));
    for (Pending* pending = parcel.pending.data(); const auto& [lid, owner] : parcel.destinations) {
      pending->lid = lid;
      pending->waiting = groups_of(routes, *owner);
      reader_.read(tables_.toward(lid), pending->tree);
      ++pending;
    }
    parcel.outward.clear();
    if (is_worth_a_pass(parcel.pending[0])) sort_outward(parcel.pending[0].tree, parcel.outward);
  }

  void fill_lane(std::size_t lane, Pending& pending, std::span<const SwitchId> outward) {
    if (pending.waiting.empty()) return;
    TreeAdmission& admission = lanes_[lane] ? *lanes_[lane] : lanes_[lane].emplace(graph_);
    const StepTree& tree = pending.tree;
    admission.start(tree, is_worth_a_pass(pending) ? outward : outward.first(0));
    const auto admit = [&](SwitchId source) { return admission.admit(tree, source); };
    std::erase_if(pending.waiting, [&, switches = tree.size()](std::uint32_t group) {
      return group < switches ? admit(SwitchId{group})
                              : std::ranges::all_of(sources_.groups()[group].switches, admit);
    });
    const std::span<ServiceLevel> levels = levels_.toward(pending.lid);
    for (const std::uint32_t group : pending.waiting) levels[group] = static_cast<ServiceLevel>(lane + 1);
  }

  const SwitchGraph& graph_;
  const SourceGroups& sources_;
  const ForwardingTables& tables_;
  TreeReader reader_{graph_};
  std::vector<std::uint32_t> all_groups_, with_hosts_, without_hosts_, no_groups_;
  std::vector<std::optional<TreeAdmission>> lanes_;
  PathLevels levels_;
  SwitchOrder order_ = locality_order(Adjacency(graph_));
};

}  // namespace

std::optional<PathLevels> assign_lanes(const Fabric& fabric, const SourceGroups& sources,
                                       const ForwardingTables& tables, unsigned lanes) {
  Pipeline pipeline(fabric, sources, tables, lanes);
  if (!pipeline.run(Routes::BetweenHosts) || !pipeline.run(Routes::Others)) return std::nullopt;
  return std::move(pipeline).levels();
}

}  // namespace weft::algorithms
