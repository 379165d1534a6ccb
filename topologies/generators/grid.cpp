// Switches at the points of a grid. The families differ in how they cable each row.
// HyperX: Ahn, Binkert, Davis, McLaren and Schreiber (2009). Flattened butterfly: Kim, Dally and Abts (2007).
#include "topologies/generators/grid.hpp"

#include <fmt/format.h>

#include "topologies/builder.hpp"
#include "topologies/generators/generators.hpp"

namespace weft::generators {
namespace {

unsigned neighbours_in(Row row, unsigned size) {
  if (row == Row::Clique) return size - 1;
  return row == Row::Ring && size > 1 ? 2 : std::min(size - 1, 2U);
}

/// The positions that a switch at `at` runs cables to; the others run theirs to it.
std::vector<unsigned> onward_positions(Row row, unsigned at, unsigned size) {
  if (row == Row::Ring && size > 1) return {(at + 1) % size};
  std::vector<unsigned> positions;
  const unsigned end = row == Row::Clique ? size : std::min(at + 2, size);
  for (unsigned next = at + 1; next < end; ++next) positions.push_back(next);
  return positions;
}

std::vector<int> position_of(std::size_t index, const std::vector<unsigned>& sizes) {
  std::vector<int> position(sizes.size());
  for (std::size_t d = sizes.size(); d-- > 0; index /= sizes[d])
    position[d] = static_cast<int>(index % sizes[d]);
  return position;
}

}  // namespace

FabricDraft build_grid(const Spec& spec, const Grid& grid) {
  double switch_count = 1;
  double radix = grid.hosts;
  for (const unsigned size : grid.sizes) {
    switch_count *= size;
    radix += 1.0 * grid.cables * neighbours_in(grid.row, size);
  }
  require_buildable(spec, switch_count, switch_count * grid.hosts, radix);

  FabricBuilder builder(spec.name(), grid.rate);
  std::vector<NodeId> switches(static_cast<std::size_t>(switch_count));
  for (std::size_t i = 0; i < switches.size(); ++i) {
    const std::vector<int> position = position_of(i, grid.sizes);
    switches[i] = builder.add_switch(fmt::format("sw-{}", fmt::join(position, "-")),
                                     std::max(static_cast<unsigned>(radix), grid.least_radix), position);
  }
  for (const NodeId id : switches) builder.attach_hosts(id, grid.hosts);

  std::size_t stride = switches.size();
  for (const unsigned size : grid.sizes) {
    stride /= size;
    for (std::size_t i = 0; i < switches.size(); ++i) {
      const unsigned at = i / stride % size;
      for (const unsigned next : onward_positions(grid.row, at, size)) {
        builder.connect(switches[i], switches[i - at * stride + next * stride], grid.cables);
      }
    }
  }
  return std::move(builder).finish_draft(grid.family);
}

static FabricDraft build_from_dims(const Spec& spec, const std::string& family, Row row) {
  return build_grid(spec, {family, row, spec.sizes("dims"), spec.count("hosts", 1, 0, max_ports),
                           spec.count("cables", 1, 1, max_ports)});
}

FabricDraft generate_torus(const Spec& spec) { return build_from_dims(spec, "torus", Row::Ring); }
FabricDraft generate_mesh(const Spec& spec) { return build_from_dims(spec, "mesh", Row::Line); }
FabricDraft generate_hyperx(const Spec& spec) { return build_from_dims(spec, "hyperx", Row::Clique); }

FabricDraft generate_flattened_butterfly(const Spec& spec) {
  const unsigned k = spec.count("k", std::nullopt, 2, max_ports);
  const unsigned n = spec.count("n", std::nullopt, 2, 16);
  return build_grid(spec,
                    {"hyperx", Row::Clique, std::vector(n - 1, k), spec.count("hosts", k, 0, max_ports), 1});
}

}  // namespace weft::generators
