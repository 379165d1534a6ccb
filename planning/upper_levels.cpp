#include "planning/upper_levels.hpp"

#include <algorithm>

#include "support/divide_up.hpp"
#include "support/error.hpp"

namespace weft::plan {

unsigned TreeForm::levels(std::size_t leaves) const {
  if (leaves <= 1) return 1;
  if (planes == 0) return 0;
  return leaves <= radix ? 2 : leaves <= radix * pod_size() ? 3 : 0;
}

unsigned TreeForm::spines_for(const Pod& leaves, unsigned ports, unsigned least) const {
  for (unsigned count = std::max(least, 1U); count <= planes; ++count) {
    std::size_t needed = 0;
    for (const LeafUplinks& leaf : planes % count == 0 ? leaves : Pod())
      needed += divide_up(leaf.uplinks, count);
    if (planes % count == 0 && needed <= ports) return count;
  }
  throw JobFailure(fmt::format("spines of {} ports do not hold its leaves", radix));
}

unsigned TreeForm::pod_spines(const Pod& leaves, unsigned least) const {
  // Two, so that one may fail.
  return spines_for(leaves, radix / 2, lean_pods ? std::max(least, std::min(2U, planes)) : planes);
}

unsigned TreeForm::cores_per_plane(std::size_t pods, unsigned least) const {
  for (unsigned count = std::max(least, 1U); count <= radix / 2; ++count) {
    if (radix / 2 % count == 0 && std::size_t{count} * radix >= pods * (radix / 2)) return count;
  }
  throw JobFailure("three levels of these switches do not hold its leaves");
}

std::size_t TreeForm::upper_switches(std::size_t leaves) const {
  const auto pod_of = [&](std::size_t count) { return Pod(count, {{}, planes}); };
  if (levels(leaves) < 3) return leaves <= 1 ? 0 : spines_for(pod_of(leaves), radix, 1);
  const std::size_t pods = divide_up(leaves, pod_size());
  return (pods - 1 + cores_per_plane(pods, 1)) * planes +
         pod_spines(pod_of(leaves - (pods - 1) * pod_size()), 1);
}

void UpperLevels::fill_up(std::vector<NodeId>& switches, std::size_t count, unsigned level, unsigned phase) {
  // Those that are there spread out evenly, as the cables that each keeps do on the ports below. Every leaf
  // then has its spines in the same order, which destination-mod-k needs.
  std::vector<NodeId> all;
  for (std::size_t kept = 0; all.size() < count;) {
    const bool is_old = kept < switches.size() && kept * count <= all.size() * switches.size();
    all.push_back(is_old ? switches[kept++]
                         : blueprint_->add_switch(level == 1 ? "spine" : "core", *model_, level, phase));
  }
  switches = std::move(all);
}

void UpperLevels::join_leaves(const Pod& leaves, std::size_t pod, unsigned count, unsigned phase,
                              Links& links) {
  fill_up(spines[pod], count, 1, phase);
  for (const auto& [leaf, uplinks] : leaves) {
    for (unsigned i = 0; i < uplinks; ++i) links.push_back(blueprint_->trunk(leaf, spines[pod][i % count]));
  }
}

void UpperLevels::wire(const std::vector<Pod>& pods, unsigned phase, Links& links) {
  Pod all;
  for (const Pod& pod : pods) all.insert(all.end(), pod.begin(), pod.end());
  spines.resize(std::max(spines.size(), pods.size()));
  if (cores.empty() && all.size() <= form_.radix) {
    if (all.size() > 1)
      join_leaves(all, 0, form_.spines_for(all, form_.radix, spines[0].size()), phase, links);
    return;
  }
  std::size_t in_use = 0;
  for (std::size_t pod = 0; pod < pods.size(); ++pod) {
    if (pods[pod].empty()) continue;
    ++in_use;
    join_leaves(pods[pod], pod, form_.pod_spines(pods[pod], spines[pod].size()), phase, links);
  }
  cores.resize(form_.planes);
  const unsigned per_plane = form_.cores_per_plane(in_use, cores[0].size());
  for (std::vector<NodeId>& plane : cores) fill_up(plane, per_plane, 2, phase);
  for (const std::vector<NodeId>& pod : spines) {
    for (std::size_t i = 0; i < pod.size(); ++i) {
      const std::size_t served = form_.planes / pod.size();
      for (unsigned k = 0; k < form_.radix / 2; ++k)
        links.push_back(blueprint_->trunk(pod[i], cores[i * served + k % served][k / served % per_plane]));
    }
  }
}

}  // namespace weft::plan
