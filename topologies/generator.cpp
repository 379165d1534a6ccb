#include "topologies/generator.hpp"

#include <array>

#include "topologies/generators/generators.hpp"

namespace weft::generators {

std::span<const Generator> generators() {
  static constexpr auto registry = std::to_array<Generator>({
      {"fattree", "radix levels taper hosts nodes", "fattree:radix=8,levels=3", generate_fat_tree},
      {"rail", "radix rails nodes", "rail:radix=8,rails=2,nodes=12", generate_rail},
      {"torus", "dims hosts cables", "torus:dims=4x3x2,hosts=2", generate_torus},
      {"mesh", "dims hosts cables", "mesh:dims=4x3,hosts=2", generate_mesh},
      {"hyperx", "dims hosts cables", "hyperx:dims=4x3,hosts=2", generate_hyperx},
      {"flatfly", "k n hosts", "flatfly:k=4,n=3", generate_flattened_butterfly},
      {"dragonfly", "routers global groups hosts", "dragonfly:routers=4,global=2,hosts=2",
       generate_dragonfly},
      {"dragonfly+", "leaves spines global groups hosts", "dragonfly+:leaves=3,groups=4",
       generate_dragonfly_plus},
      {"slimfly", "q hosts", "slimfly:q=5,hosts=1", generate_slim_fly},
      {"random", "switches degree hosts", "random:switches=20,degree=5,seed=3", generate_random_regular},
      {"lomonosov", "", "lomonosov", generate_lomonosov},
      {"lomonosov2", "racks", "lomonosov2:racks=2", generate_lomonosov2},
      {"chebyshev", "", "chebyshev", generate_chebyshev},
  });
  return registry;
}

}  // namespace weft::generators
