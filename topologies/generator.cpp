#include "topologies/generator.hpp"

#include <array>

#include "topologies/generators/generators.hpp"

namespace weft {

std::span<const Generator> generators() {
  static constexpr auto registry = std::to_array<Generator>({
      {"fattree", "radix levels taper hosts nodes", "fattree:radix=8,levels=3", generate_fat_tree},
      {"rail", "radix rails nodes", "rail:radix=8,rails=2,nodes=12", generate_rail},
      {"torus", "dims hosts cables", "torus:dims=4x3x2,hosts=2", generate_torus},
      {"mesh", "dims hosts cables", "mesh:dims=4x3,hosts=2", generate_mesh},
      {"hyperx", "dims hosts cables", "hyperx:dims=4x3,hosts=2", generate_hyperx},
      {"flatfly", "k n hosts", "flatfly:k=4,n=3", generate_flattened_butterfly},
  });
  return registry;
}

}  // namespace weft
