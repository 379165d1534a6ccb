// What the targets for packets share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "topologies/builder.hpp"

namespace weft::fuzz {

/// Removes up to `count` bytes from the front of `bytes`, and returns them.
inline std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(taken.size());
  return taken;
}

/// The same, as a number with its highest byte first.
inline std::uint32_t take_number(std::string_view& bytes, std::size_t count = 1) {
  std::uint32_t number = 0;
  for (const unsigned char byte : take_bytes(bytes, count)) number = number << 8 | byte;
  return number;
}

/// The switches a, b and c form a triangle, with a double cable and one of FDR10. The host near is on a; far
/// has two ports, on b and c, and two LIDs on the first.
inline Fabric triangle_fabric() {
  generators::FabricBuilder builder("triangle", {LinkWidth::X4, LinkSpeed::Edr});
  const NodeId near = builder.add_adapter("near mlx5_0"), a = builder.add_switch("a", 5),
               b = builder.add_switch("b", 5), c = builder.add_switch("c", 3),
               far = builder.add_adapter("far mlx5_0");
  builder.connect(near, a);
  builder.connect(far, b);
  builder.connect(far, c);
  builder.connect(a, b, 2);
  builder.connect(b, c);
  builder.connect(c, a);
  builder.draft().cables.back().rate.speed = LinkSpeed::Fdr10;
  builder.draft().nodes[far].ports[PortNumber{1}].lmc = 1;
  return std::move(builder).finish();
}

}  // namespace weft::fuzz
