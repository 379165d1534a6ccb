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

namespace weft {
namespace {

enum class Routes { BetweenHosts, Others };

struct Pending {
  Lid lid{};
  Tree tree;
  std::vector<std::uint32_t> waiting;  // source groups without a lane
};

/// A few destinations on their way through the lanes.
using Parcel = std::vector<Pending>;

class Pipeline {
 public:
  Pipeline(const Fabric& fabric, const SourceGroups& sources, const ForwardingTables& tables, unsigned lanes)
      : fabric_(fabric),
        sources_(sources),
        tables_(tables),
        lanes_(lanes, AcyclicTurns(fabric.graph())),
        admissions_(lanes, TreeAdmission(fabric.graph())),
        levels_(sources.blank_levels()) {}

  /// False if a route found no lane.
  bool run(Routes routes) {
    constexpr std::size_t entries_per_parcel = 16384;
    constexpr std::size_t parcels_in_flight = 32;
    const std::vector<Lid> lids = destinations(routes);
    const std::size_t parcel_size = 1 + entries_per_parcel / sources_.groups().size();
    std::vector<Parcel> parcels(parcels_in_flight);
    std::size_t next = 0;
    std::atomic<bool> all_placed = true;

    const auto start = [&](tbb::flow_control& flow) -> Parcel* {
      if (next == lids.size() || !all_placed) {
        flow.stop();
        return nullptr;
      }
      Parcel& parcel = parcels[next / parcel_size % parcels.size()];
      parcel.resize(std::min(parcel_size, lids.size() - next));
      for (Pending& pending : parcel) pending.lid = lids[next++];
      return &parcel;
    };
    const auto stage = [](tbb::filter_mode mode, auto work) {
      return tbb::make_filter<Parcel*, Parcel*>(mode, [work](Parcel* parcel) {
        std::ranges::for_each(*parcel, work);
        return parcel;
      });
    };
    const auto finish = [&](const Parcel* parcel) {
      for (const Pending& pending : *parcel) all_placed = all_placed && pending.waiting.empty();
    };

    constexpr auto in_order = tbb::filter_mode::serial_in_order;
    auto stages = tbb::make_filter<void, Parcel*>(in_order, start) &
                  stage(tbb::filter_mode::parallel, [&](Pending& pending) { read_routes(pending, routes); });
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      stages = stages & stage(in_order, [this, lane](Pending& pending) { fill_lane(lane, pending); });
    }
    tbb::parallel_pipeline(parcels.size(), stages & tbb::make_filter<Parcel*, void>(in_order, finish));
    return all_placed;
  }

  PathLevels levels() && { return std::move(levels_); }

 private:
  std::vector<Lid> destinations(Routes routes) const {
    const SwitchGraph& graph = fabric_.graph();
    std::vector<Lid> lids;
    for (const SwitchId at : order_) {
      for (const EndpointId id : graph.endpoints_at(at)) {
        if (routes == Routes::BetweenHosts && !graph.endpoints()[id].is_host()) continue;
        for (const Lid lid : graph.endpoints()[id].lids()) lids.push_back(lid);
      }
    }
    return lids;
  }

  void read_routes(Pending& pending, Routes routes) const {
    const SwitchGraph& graph = fabric_.graph();
    const bool to_host = graph.endpoints()[*fabric_.find_endpoint(pending.lid)].is_host();
    const auto& groups = sources_.groups();
    pending.waiting.clear();
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
      if ((to_host && groups[group].hosts > 0) == (routes == Routes::BetweenHosts))
        pending.waiting.push_back(group);
    }
    if (!pending.waiting.empty()) read_tree(graph, tables_.toward(pending.lid), pending.tree);
  }

  void fill_lane(std::size_t lane, Pending& pending) {
    if (pending.waiting.empty()) return;
    TreeAdmission& admission = admissions_[lane];
    admission.start();
    const auto admit = [&](SwitchId source) { return admission.admit(pending.tree, source, lanes_[lane]); };
    const std::span<ServiceLevel> levels = levels_.toward(pending.lid);
    std::erase_if(pending.waiting, [&](std::uint32_t group) {
      levels[group] = static_cast<ServiceLevel>(lane);
      return group < pending.tree.size() ? admit(SwitchId{group})
                                         : std::ranges::all_of(sources_.groups()[group].switches, admit);
    });
  }

  const Fabric& fabric_;
  const SourceGroups& sources_;
  const ForwardingTables& tables_;
  std::vector<AcyclicTurns> lanes_;
  std::vector<TreeAdmission> admissions_;
  PathLevels levels_;
  SwitchOrder order_ = locality_order(Adjacency(fabric_.graph()));
};

}  // namespace

std::optional<PathLevels> assign_lanes(const Fabric& fabric, const SourceGroups& sources,
                                       const ForwardingTables& tables, unsigned lanes) {
  Pipeline pipeline(fabric, sources, tables, lanes);
  if (!pipeline.run(Routes::BetweenHosts) || !pipeline.run(Routes::Others)) return std::nullopt;
  return std::move(pipeline).levels();
}

}  // namespace weft
