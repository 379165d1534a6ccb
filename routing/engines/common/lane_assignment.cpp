// First-fit lane assignment, as a pipeline with a stage for each lane.
//
// The routes to one destination form a tree, so a stage looks at each switch once a destination, whatever the
// number of hosts. It keeps the routes that leave its lane free of cycles and passes on the rest. Every stage
// takes the destinations in the same order, so the stages run in parallel without changing the result.

#include "routing/engines/common/lane_assignment.hpp"

#include <atomic>
#include <memory>

#include <tbb/parallel_pipeline.h>

#include "routing/engines/common/tree_admission.hpp"

namespace weft {
namespace {

/// A few destinations on their way through the lanes.
struct Parcel {
  struct Item {
    Lid lid{};
    Tree tree;
    std::vector<std::uint32_t> waiting;  // source groups without a lane
  };
  std::vector<Item> items;
};

class Pipeline {
 public:
  Pipeline(const Fabric& fabric, const SourceGroups& sources, const ForwardingTables& tables, unsigned lanes)
      : fabric_(fabric), sources_(sources), tables_(tables), levels_(sources.blank_levels()), lanes_(lanes) {
    for (const Endpoint& endpoint : fabric.graph().endpoints()) {
      if (endpoint.attached == no_switch) continue;
      for (const Lid lid : endpoint.lids()) {
        all_lids_.push_back(lid);
        if (endpoint.is_host()) host_lids_.push_back(lid);
      }
    }
  }

  std::optional<PathLevels> run() && {
    if (!pass(host_lids_, true) || !pass(all_lids_, false)) return std::nullopt;
    return std::move(levels_);
  }

 private:
  struct Lane {
    explicit Lane(const SwitchGraph& graph) : turns(graph), admission(graph) {}
    AcyclicTurns turns;
    TreeAdmission admission;
  };

  bool pass(const std::vector<Lid>& lids, bool host_routes) {
    constexpr std::size_t entries_per_parcel = 16384;
    constexpr std::size_t parcels_in_flight = 32;
    const std::size_t parcel_size = 1 + entries_per_parcel / sources_.groups().size();
    std::vector<Parcel> parcels(parcels_in_flight);
    std::size_t next = 0;
    std::atomic<bool> out_of_lanes = false;

    const auto start = [&](tbb::flow_control& flow) -> Parcel* {
      if (next == lids.size() || out_of_lanes) return flow.stop(), nullptr;
      Parcel& parcel = parcels[next / parcel_size % parcels.size()];
      parcel.items.resize(std::min(parcel_size, lids.size() - next));
      for (Parcel::Item& item : parcel.items) item.lid = lids[next++];
      return &parcel;
    };
    const auto read = [&](Parcel* parcel) {
      for (Parcel::Item& item : parcel->items) read_routes(item, host_routes);
      return parcel;
    };
    auto stages = tbb::make_filter<void, Parcel*>(tbb::filter_mode::serial_in_order, start) &
                  tbb::make_filter<Parcel*, Parcel*>(tbb::filter_mode::parallel, read);
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      stages = stages & tbb::make_filter<Parcel*, Parcel*>(tbb::filter_mode::serial_in_order,
                                                           [this, lane](Parcel* parcel) {
                                                             for (Parcel::Item& item : parcel->items)
                                                               fill_lane(lane, item);
                                                             return parcel;
                                                           });
    }
    const auto finish = [&](const Parcel* parcel) {
      for (const Parcel::Item& item : parcel->items) out_of_lanes = out_of_lanes || !item.waiting.empty();
    };
    tbb::parallel_pipeline(
        parcels.size(), stages & tbb::make_filter<Parcel*, void>(tbb::filter_mode::serial_in_order, finish));
    return !out_of_lanes;
  }

  void read_routes(Parcel::Item& item, bool host_routes) const {
    const SwitchGraph& graph = fabric_.graph();
    read_tree(graph, tables_.toward(item.lid), item.tree);
    const bool to_host = graph.endpoints()[*fabric_.find_endpoint(item.lid)].is_host();
    const auto& groups = sources_.groups();
    item.waiting.clear();
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
      if ((to_host && groups[group].hosts > 0) == host_routes) item.waiting.push_back(group);
    }
  }

  void fill_lane(std::size_t index, Parcel::Item& item) {
    if (item.waiting.empty()) return;
    if (!lanes_[index]) lanes_[index] = std::make_unique<Lane>(fabric_.graph());
    Lane& lane = *lanes_[index];
    lane.admission.start();
    const std::span<ServiceLevel> levels = levels_.toward(item.lid);
    std::erase_if(item.waiting, [&](std::uint32_t group) {
      levels[group] = static_cast<ServiceLevel>(index);
      const auto admit = [&](SwitchId source) { return lane.admission.admit(item.tree, source, lane.turns); };
      return group < item.tree.size() ? admit(SwitchId{group})
                                      : std::ranges::all_of(sources_.groups()[group].switches, admit);
    });
  }

  const Fabric& fabric_;
  const SourceGroups& sources_;
  const ForwardingTables& tables_;
  PathLevels levels_;
  std::vector<std::unique_ptr<Lane>> lanes_;  // made when first needed
  std::vector<Lid> host_lids_;
  std::vector<Lid> all_lids_;
};

}  // namespace

std::optional<PathLevels> assign_lanes(const Fabric& fabric, const SourceGroups& sources,
                                       const ForwardingTables& tables, unsigned lanes) {
  return Pipeline(fabric, sources, tables, lanes).run();
}

}  // namespace weft
