// torus-2QoS is told the size of the grid and a seed: the directions of one switch's cables. It places the
// other switches by growing cubes from there, which works best where nothing is missing. So the seed is the
// switch farthest from any damage.
#include "harness/opensm/torus_config.hpp"

#include <algorithm>

#include "topologies/graph/grid_coordinates.hpp"

namespace weft::opensm {
namespace {

constexpr std::string_view axis_names = "xyz";

class SeededGrid {
 public:
  SeededGrid(const Fabric& fabric, graphs::Coordinates cells)
      : fabric_(fabric), neighbours_(graphs::neighbours_of(fabric.graph())), cells_(std::move(cells)) {
    const std::vector<int> sizes = graphs::grid_sizes(cells_);
    for (std::size_t dimension = 0; dimension < sizes.size(); ++dimension) {
      if (sizes[dimension] == 1) continue;
      // A ring of two is a line with parallel cables.
      Axis axis{dimension, sizes[dimension], sizes[dimension] > 2};
      axis.wraps = axis.wraps && closes_a_ring(axis);
      axes_.push_back(axis);
    }
    if (axes_.empty() || axes_.size() > axis_names.size())
      throw Refusal(
          fmt::format("torus-2QoS routes grids of 1 to 3 dimensions, and this one has {}", axes_.size()));
  }

  std::string config(const Part& part) const {
    std::string text = "torus";
    for (std::size_t i = 0; i < axis_names.size(); ++i)
      text += i < axes_.size() ? fmt::format(" {}{}", axes_[i].size, axes_[i].wraps ? 't' : 'm') : " 1";
    text += fmt::format("\nportgroup_max_ports {}\n", most_ports() + 1);
    const SwitchId centre = seed(part);
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      for (const int way : {1, -1}) {
        if (const auto next = step(centre, axes_[i], way)) {
          text += fmt::format("{}{}_link {} {}\n", axis_names[i], way > 0 ? 'p' : 'm',
                              to_string(fabric_.node(centre).guid), to_string(fabric_.node(*next).guid));
        }
      }
      text += fmt::format("{}_dateline {}\n", axis_names[i], -cells_[centre][axes_[i].dimension]);
    }
    return text;
  }

 private:
  struct Axis {
    std::size_t dimension;
    int size;
    bool wraps;
  };

  /// The next switch along an axis, if a cable leads there.
  std::optional<SwitchId> step(SwitchId from, const Axis& axis, int way) const {
    std::vector<int> cell = cells_[from];
    int& layer = cell[axis.dimension];
    layer = axis.wraps ? (layer + way + axis.size) % axis.size : layer + way;
    const auto found =
        std::ranges::find_if(neighbours_[from], [&](SwitchId id) { return cells_[id] == cell; });
    return found == neighbours_[from].end() ? std::nullopt : std::optional(*found);
  }

  bool closes_a_ring(const Axis& axis) const {
    for (const SwitchId id : cells_.ids()) {
      if (cells_[id][axis.dimension] == 0 && step(id, axis, -1)) return true;
    }
    return false;
  }

  unsigned missing_cables(SwitchId id) const {
    unsigned missing = 0;
    for (const Axis& axis : axes_) {
      for (const int way : {1, -1}) {
        const int layer = cells_[id][axis.dimension] + way;
        if ((axis.wraps || (layer >= 0 && layer < axis.size)) && !step(id, axis, way)) ++missing;
      }
    }
    return missing;
  }

  SwitchId seed(const Part& part) const {
    std::vector<SwitchId> damaged;
    std::ranges::copy_if(part, std::back_inserter(damaged),
                         [&](SwitchId id) { return missing_cables(id) > 0; });
    const IdVector<SwitchId, unsigned> hops = graphs::hops_from(neighbours_, damaged);
    return *std::ranges::max_element(
        part, {}, [&](SwitchId id) { return std::pair(hops[id], -static_cast<int>(missing_cables(id))); });
  }

  unsigned most_ports() const {
    unsigned most = 0;
    for (const Node& node : fabric_.nodes()) most = std::max(most, node.port_count());
    return most;
  }

  const Fabric& fabric_;
  graphs::Neighbours neighbours_;
  graphs::Coordinates cells_;
  std::vector<Axis> axes_;
};

}  // namespace

std::string torus_config(const Fabric& fabric, const Part& part) {
  std::optional<graphs::Coordinates> cells;
  if (fabric.draft().family.empty()) cells = graphs::generated_coordinates(fabric);  // as a graph gives them
  if (!cells) cells = graphs::grid_coordinates(fabric);
  if (!cells) throw Refusal("torus-2QoS needs a torus or a mesh, and the cabling shows neither");
  return SeededGrid(fabric, std::move(*cells)).config(part);
}

}  // namespace weft::opensm
