// The designs that a search tries: for each family and switch, a range from the most bandwidth to the least
// cost.
#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

/// What a family builds for, and from. The requirements and the catalogue must outlive its candidates.
struct Brief {
  Brief(const Requirements& requirements, const Catalogue& parts, const Part& leaf_model,
        const Part& upper_model);

  const Requirements* needs;
  const Catalogue* catalogue;
  const Part* leaf;
  const Part* upper;  // for spines and cores
  std::vector<HostGroup> groups;
  std::vector<Phase> phases;
  std::vector<Attachment> attachments;  // for each group

  std::string model_names() const;
  bool splits() const;
  bool is_addressable(std::size_t switches) const { return switches + needs->adapters() <= max_unicast_lid; }

  /// Throws JobFailure if some group's adapters cannot join these switches.
  Blueprint start() const;
  /// Adds the hosts, phase by phase and group by group, and then each phase with its `trunks` and the links
  /// to the hosts. `leaf_of` takes an adapter's place in that order.
  void finish(Blueprint& blueprint, std::vector<Links> trunks,
              const std::function<NodeId(std::size_t)>& leaf_of) const;
};

struct Family {
  std::string_view name;
  std::vector<Candidate> (*candidates)(const Brief& brief);
  bool has_upper_levels = false;  // which may be of another model
};

std::span<const Family> families();

std::vector<Candidate> fat_trees(const Brief& brief);
std::vector<Candidate> rail_trees(const Brief& brief);
std::vector<Candidate> rail_only_trees(const Brief& brief);
std::vector<Candidate> multi_plane_trees(const Brief& brief);
std::vector<Candidate> dragonflies(const Brief& brief);
std::vector<Candidate> hyperxes(const Brief& brief);
std::vector<Candidate> tori(const Brief& brief);
std::vector<Candidate> folded_tori(const Brief& brief);

/// The adapters that a leaf with so many uplinks holds. Links of another rate than the uplinks' need whole
/// cages.
unsigned seats_on(const Part& leaf, unsigned uplinks, const Attachment& attachment);

}  // namespace weft::plan
