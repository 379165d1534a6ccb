#include "planning/families.hpp"

#include <algorithm>

#include "planning/ports.hpp"
#include "support/error.hpp"

namespace weft::plan {

std::span<const Family> families() {
  static constexpr auto registry = std::to_array<Family>({
      {"fattree", fat_trees, true},
      {"rail", rail_trees, true},
      {"rail-only", rail_only_trees, true},
      {"multi-plane", multi_plane_trees, true},
      {"dragonfly+", dragonflies},
      {"hyperx", hyperxes},
      {"torus", tori},
      {"folded-torus", folded_tori},
  });
  return registry;
}

unsigned seats_on(const Part& leaf, unsigned uplinks, const Attachment& attachment) {
  const unsigned ports = leaf.ports - uplinks;
  if (attachment.rate == leaf.rate) return ports;
  return (ports - ports % leaf.faceplate().per_cage) * (attachment.half ? 2 : 1);
}

Brief::Brief(const Requirements& requirements, const Catalogue& parts, const Part& leaf_model,
             const Part& upper_model)
    : needs(&requirements),
      catalogue(&parts),
      leaf(&leaf_model),
      upper(&upper_model),
      groups(requirements.host_groups()),
      phases(requirements.phases()) {
  for (const HostGroup& group : groups) attachments.push_back(attachment_of(group, leaf_model, parts));
}

std::string Brief::model_names() const { return leaf == upper ? leaf->name : leaf->name + '+' + upper->name; }

bool Brief::splits() const { return std::ranges::any_of(attachments, &Attachment::half); }

Blueprint Brief::start() const {
  for (const Attachment& attachment : attachments) {
    if (!attachment.problem.empty()) throw JobFailure(attachment.problem);
  }
  return {.catalogue = catalogue, .layout = needs->layout()};
}

void Brief::finish(Blueprint& blueprint, std::vector<Links> trunks,
                   const std::function<NodeId(std::size_t)>& leaf_of) const {
  Links to_hosts;
  for (unsigned phase = 1; phase <= phases.size(); ++phase) {
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (unsigned i = 0; i < phases[phase - 1].hosts[group]; ++i) {
        for (const NodeId adapter : blueprint.add_host(groups[group], group, phase).adapters) {
          blueprint.devices[adapter].model = attachments[group].adapter;
          to_hosts.push_back(
              {{PortRef{adapter}, PortRef{leaf_of(to_hosts.size())}}, attachments[group].rate});
        }
      }
    }
    trunks[phase - 1].insert(trunks[phase - 1].end(), to_hosts.begin(), to_hosts.end());
  }
  for (Links& links : trunks) add_phase(blueprint, std::move(links));
  blueprint.assign_lids();
}

}  // namespace weft::plan
