// Adds hosts to a fabric that is in service, phase by phase: first in the leaves' free ports if the recipe
// says so, then on new leaves, which `grafting.hpp` joins to the rest. An adapter stays in its own rail and
// plane.
#include "planning/expansion.hpp"

#include <algorithm>

#include "planning/families.hpp"
#include "planning/grafting.hpp"
#include "planning/ports.hpp"
#include "planning/site.hpp"
#include "support/error.hpp"

namespace weft::plan {
namespace {

enum class Joining : std::uint8_t { None, UnderSpines, InGroups, Regrown };

struct Recipe {
  Joining joining = Joining::None;
  const Part* model = nullptr;
  unsigned uplinks = 0;  // a regrown tree keeps its own
  bool fill_first = true;
};

struct Existing {
  Blueprint site;
  Survey survey;
};

class Expander {
 public:
  Expander(const Existing& existing, const Requirements& needs, Recipe recipe)
      : blueprint_(existing.site),
        survey_(existing.survey),
        recipe_(recipe),
        groups_(needs.host_groups()),
        phases_(needs.phases()) {
    for (const Plane& plane : survey_.planes) {
      if (recipe.joining == Joining::Regrown) regrowths_.emplace_back(blueprint_, plane, *recipe.model);
    }
    for (std::size_t group = 0; group < groups_.size(); ++group) size_like_site(needs, group);
  }

  Blueprint run() {
    for (const Phase& phase : phases_) {
      links_ = blueprint_.links.back();
      ports_ = ports_in_use(blueprint_, links_);
      new_leaves_.assign(survey_.planes.size(), {});
      for (std::size_t plane = 0; plane < regrowths_.size(); ++plane) make_room_for_uplinks(plane);
      for (std::size_t group = 0; group < groups_.size(); ++group) {
        for (unsigned i = 0; i < phase.hosts[group]; ++i) add_host(group);
      }
      for (std::size_t plane = 0; plane < survey_.planes.size(); ++plane) join_leaves(plane);
      add_phase(blueprint_, std::move(links_));
    }
    blueprint_.assign_lids();
    return std::move(blueprint_);
  }

  /// Whether some hosts took free ports of today's leaves.
  bool has_filled() const { return filled_; }

 private:
  /// The leaves of one plane, rail and rate.
  using LineKey = std::tuple<std::size_t, Rail, LinkSpeed, LinkWidth>;
  struct OpenLeaf {
    NodeId leaf{};
    unsigned seats = 0;
  };

  unsigned phase() const { return blueprint_.last_phase() + 1; }
  unsigned uplinks(std::size_t plane) const {
    return regrowths_.empty() ? recipe_.uplinks : regrowths_[plane].uplinks();
  }

  /// Unless the requirements say otherwise, a new host is like the site's last one with as many adapters.
  void size_like_site(const Requirements& needs, std::size_t index) {
    HostGroup& group = groups_[index];
    const HostGroup given = needs.groups.empty() ? HostGroup() : needs.groups[index];
    Host like{.units = blueprint_.layout.host_units, .watts = blueprint_.layout.host_watts};
    for (const Host& host : blueprint_.hosts) {
      if (host.adapters.size() == group.adapters_per_host)
        like = {{},
                host.units,
                host.watts,
                std::max(like.per_chassis, blueprint_.devices[host.adapters[0]].place.bay)};
    }
    if (!given.watts && std::ranges::count(needs.rack_keys, "host_watts") == 0) group.watts = like.watts;
    if (given.units || std::ranges::count(needs.rack_keys, "host_units") > 0) return;
    group.units = like.units;
    if (given.hosts_per_chassis == 1) group.hosts_per_chassis = like.per_chassis;
  }

  const Attachment& attachment(std::size_t group, const Part& leaf) {
    const auto [entry, fresh] = attachments_.try_emplace({group, &leaf});
    if (fresh) entry->second = attachment_of(groups_[group], leaf, *blueprint_.catalogue);
    return entry->second;
  }

  void add_host(std::size_t group) {
    const std::vector<NodeId> adapters = blueprint_.add_host(groups_[group], group, phase()).adapters;
    for (unsigned i = 0; i < adapters.size(); ++i) {
      const std::size_t plane = survey_.plane_of_rail[i % survey_.plane_of_rail.size()];
      const Rail rail = survey_.rail_of_leaf.empty() ? Rail{} : Rail{i, groups_[group].adapters_per_host};
      std::optional<NodeId> leaf = recipe_.fill_first ? free_leaf(plane, rail, group) : std::nullopt;
      filled_ = filled_ || leaf;
      if (!leaf && !recipe_.model) throw JobFailure("the leaves have too few free ports");
      const Attachment& joined = attachment(group, leaf ? *blueprint_.devices[*leaf].model : *recipe_.model);
      if (!joined.problem.empty()) throw JobFailure(joined.problem);
      blueprint_.devices[adapters[i]].model = joined.adapter;
      links_.push_back(
          {{PortRef{adapters[i]}, PortRef{leaf ? *leaf : new_seat(plane, rail, joined)}}, joined.rate});
    }
  }

  /// The leaf of today with most ports free, which keeps the taper lowest.
  std::optional<NodeId> free_leaf(std::size_t plane, Rail rail, std::size_t group) {
    if (full_.contains({plane, rail, group})) return std::nullopt;
    std::optional<NodeId> best;
    unsigned most = 0;
    for (const NodeId leaf : survey_.planes[plane].levels[0]) {
      const auto its_rail = survey_.rail_of_leaf.find(leaf);
      const Attachment& joined = attachment(group, *blueprint_.devices[leaf].model);
      if (blueprint_.devices[leaf].phase != today || !joined.problem.empty() ||
          (its_rail != survey_.rail_of_leaf.end() && its_rail->second != rail))
        continue;
      if (const unsigned room = ports_[leaf].room(joined.rate); room > most)
        std::tie(best, most) = std::pair(leaf, room);
    }
    unsigned cage = 0;
    if (best)
      ports_[*best].take(attachment(group, *blueprint_.devices[*best].model).rate, SwitchPorts::Use::Hosts,
                         false, cage);
    if (!best) full_.emplace(plane, rail, group);
    return best;
  }

  NodeId new_seat(std::size_t plane, Rail rail, const Attachment& joined) {
    OpenLeaf& open = open_leaves_[{plane, rail, joined.rate.speed, joined.rate.width}];
    if (open.seats == 0) {
      open = {blueprint_.add_switch("leaf", *recipe_.model, 0, phase(), joined.half),
              seats_on(*recipe_.model, uplinks(plane), joined)};
      if (open.seats == 0) throw JobFailure("a new leaf has no cage left for hosts");
      new_leaves_[plane].push_back(open.leaf);
    }
    --open.seats;
    return open.leaf;
  }

  /// A lone switch becomes a leaf, so the hosts in its last cages move to new leaves.
  void make_room_for_uplinks(std::size_t plane) {
    if (survey_.planes[plane].levels.size() > 1 || phase() > 1) return;
    const NodeId lone = survey_.planes[plane].levels[0][0];
    const Device device = blueprint_.devices[lone];
    const unsigned first_cage = (device.faceplate.ports - uplinks(plane)) / device.faceplate.per_cage;
    const auto its_rail = survey_.rail_of_leaf.find(lone);
    for (Link& link : links_) {
      PortRef& end = link.ends[1];
      if (end.node != lone || raw(end.port) > device.faceplate.numbers() ||
          device.faceplate.cage_of(end.port) < first_cage)
        continue;
      const Attachment joined{common_rate(link.rate, recipe_.model->rate), nullptr,
                              recipe_.model->splits && blueprint_.takes_half(lone, link.rate)};
      end = {new_seat(plane, its_rail == survey_.rail_of_leaf.end() ? Rail{} : its_rail->second, joined)};
      link.rate = joined.rate;
    }
  }

  void join_leaves(std::size_t index) {
    Plane& plane = survey_.planes[index];
    const std::vector<NodeId>& leaves = new_leaves_[index];
    if (leaves.empty()) return;
    if (recipe_.joining == Joining::Regrown) {
      regrowths_[index].add(leaves, phase(), links_);
    } else {
      graft(blueprint_, plane, leaves, recipe_.uplinks, recipe_.joining == Joining::InGroups, *recipe_.model,
            links_);
    }
    plane.levels[0].insert(plane.levels[0].end(), leaves.begin(), leaves.end());
    if (plane.is_tree && !leaves_meet(blueprint_, links_, plane.levels[0]))
      throw JobFailure("some of its leaves would have no switch above them in common");
  }

  Blueprint blueprint_;
  Survey survey_;
  Recipe recipe_;
  std::vector<HostGroup> groups_;
  std::vector<Phase> phases_;
  std::vector<Regrowth> regrowths_;  // for each plane, or none
  std::map<std::pair<std::size_t, const Part*>, Attachment> attachments_;
  std::map<LineKey, OpenLeaf> open_leaves_;
  std::set<std::tuple<std::size_t, Rail, std::size_t>> full_;
  bool filled_ = false;

  Links links_;  // of the phase at hand, as are the next two
  IdVector<NodeId, SwitchPorts> ports_;
  std::vector<std::vector<NodeId>> new_leaves_;
};

}  // namespace

std::vector<Candidate> expansions(const Fabric& fabric, const Requirements& needs, const Catalogue& catalogue,
                                  const std::vector<const Part*>& models) {
  const auto speaks_with_site = [&](const Part* model) { return model->protocol == protocol_of(fabric); };
  if (std::ranges::none_of(catalogue.all(PartKind::Switch), speaks_with_site)) return {};
  std::vector<const Part*> fitting;
  std::ranges::copy_if(models, std::back_inserter(fitting), speaks_with_site);
  Blueprint site = site_of(fabric, catalogue, needs);
  Survey found = survey(site, fabric.name());
  if (!found.planes[0].is_tree)
    site.notes.emplace_back("the fabric is no tree, so its taper does not bound its bandwidth");
  const auto existing = std::make_shared<const Existing>(Existing{std::move(site), std::move(found)});
  const Plane& plane = existing->survey.planes[0];
  const bool is_lone = plane.levels.size() == 1 && plane.is_tree;

  std::vector<Candidate> candidates;
  const auto offer = [&](Recipe recipe, const std::string& shape) {
    candidates.push_back({"expansion", (recipe.fill_first && recipe.model ? "free ports + " : "") + shape,
                          recipe.model ? recipe.model->name : "",
                          [existing, &needs, recipe] { return Expander(*existing, needs, recipe).run(); }, "",
                          recipe.joining == Joining::Regrown});
  };
  Expander trial(*existing, needs, {});
  bool partly_fits = false;
  try {
    trial.run();
    offer({}, "free leaf ports");
  } catch (const JobFailure&) {
    partly_fits = trial.has_filled() && plane.levels.size() > 1;
  }
  const std::vector<bool> fillings = partly_fits ? std::vector{false, true} : std::vector{false};
  for (const Part* model : is_lone ? std::vector<const Part*>() : fitting) {
    for (const unsigned uplinks :
         std::set<unsigned, std::greater<>>{model->ports / 2, model->ports / 3, model->ports / 4}) {
      const std::string taper = fmt::format("{}:{}", model->ports - uplinks, uplinks);
      for (const bool fill_first : fillings) {
        offer({Joining::UnderSpines, model, uplinks, fill_first}, "new leaves, " + taper);
        if (plane.levels.size() > 2)
          offer({Joining::InGroups, model, uplinks, fill_first}, "new groups, " + taper);
      }
    }
  }
  for (const Part* model : plane.is_tree ? fitting : std::vector<const Part*>()) {
    for (const bool fill_first : fillings) offer({Joining::Regrown, model, 0, fill_first}, "regrown tree");
  }
  return candidates;
}

}  // namespace weft::plan
