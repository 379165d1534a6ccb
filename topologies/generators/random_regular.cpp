// A random regular graph without loops or parallel cables, as in Jellyfish (Singla et al. 2012).
// It starts as a ring with chords. The ring stays, which keeps it connected; the chords trade ends at random.
#include <algorithm>
#include <unordered_set>

#include "support/random.hpp"
#include "topologies/builder.hpp"
#include "topologies/generators/generators.hpp"

namespace weft::generators {
namespace {

using Edge = std::pair<unsigned, unsigned>;

std::uint32_t key_of(Edge edge) {
  return std::min(edge.first, edge.second) << 16 | std::max(edge.first, edge.second);
}

/// The ring's edges come first.
std::vector<Edge> circulant(unsigned count, unsigned degree) {
  std::vector<Edge> edges;
  for (unsigned step = 1; step <= degree / 2; ++step) {
    for (unsigned i = 0; i < count; ++i) edges.emplace_back(i, (i + step) % count);
  }
  for (unsigned i = 0; degree % 2 == 1 && i < count / 2; ++i) edges.emplace_back(i, i + count / 2);
  return edges;
}

void trade_ends(std::vector<Edge>& edges, std::size_t fixed, std::uint64_t seed) {
  constexpr std::size_t trades_per_chord = 10;
  std::mt19937_64 random(seed);
  std::unordered_set<std::uint32_t> present(edges.size());
  for (const Edge& edge : edges) present.insert(key_of(edge));
  const std::size_t chords = edges.size() - fixed;
  for (std::size_t trade = 0; trade < trades_per_chord * chords; ++trade) {
    Edge& a = edges[fixed + draw_below(random, chords)];
    Edge& b = edges[fixed + draw_below(random, chords)];
    if (draw_below(random, 2) == 1) std::swap(b.first, b.second);
    const Edge new_a{a.first, b.second};
    const Edge new_b{b.first, a.second};
    if (new_a.first == new_a.second || new_b.first == new_b.second || present.contains(key_of(new_a)) ||
        present.contains(key_of(new_b))) {
      continue;
    }
    present.erase(key_of(a));
    present.erase(key_of(b));
    present.insert({key_of(a = new_a), key_of(b = new_b)});
  }
}

}  // namespace

FabricDraft generate_random_regular(const Spec& spec) {
  const unsigned count = spec.count("switches", std::nullopt, 3, max_unicast_lid);
  const unsigned degree = spec.count("degree", std::nullopt, 2, std::min(count - 1, max_ports));
  const unsigned hosts = spec.count("hosts", 1, 0, max_ports);
  if (count * degree % 2 != 0) spec.refuse("degree", "even when the number of switches is odd");
  require_buildable(spec, count, 1.0 * count * hosts, degree + hosts);

  FabricBuilder builder(spec.name());
  std::vector<NodeId> switches;
  for (unsigned i = 0; i < count; ++i) {
    switches.push_back(
        builder.add_switch(fmt::format("sw{:04}", i + 1), degree + hosts, {static_cast<int>(i)}));
    builder.attach_hosts(switches.back(), hosts);
  }
  std::vector<Edge> edges = circulant(count, degree);
  trade_ends(edges, count, spec.seed("seed", 1));
  for (const Edge& edge : edges) builder.connect(switches[edge.first], switches[edge.second]);
  return std::move(builder).finish_draft("random");
}

}  // namespace weft::generators
