#include "planning/cabling.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "planning/assemblies.hpp"
#include "planning/floor.hpp"
#include "support/disjoint_sets.hpp"
#include "support/error.hpp"

namespace weft::plan {
namespace {

using Bundle = std::span<Link* const>;

std::string end_text(const Blueprint& blueprint, const Link& link, std::size_t side) {
  const PortRef end = link.ends.at(side);
  return fmt::format("{} {} in {}", device_name(blueprint, end.node), port_label(blueprint, end, link.rate),
                     blueprint.racks[blueprint.devices[end.node].place.rack].name);
}

class Cabler {
 public:
  explicit Cabler(Blueprint& blueprint) : blueprint_(blueprint), assembler_(*blueprint.catalogue) {
    for (const Node& node : blueprint.draft.nodes)
      first_slot_.push_back(std::exchange(slots_, slots_ + node.ports.size()));
  }

  void cable(unsigned phase) {
    before_.assign(slots_, nullptr);
    fitted_.assign(slots_, no_piece);
    for (const Link& link : blueprint_.links[phase - 1]) {
      for (const std::size_t side : {0, 1}) {
        before_[slot_of(link.ends.at(side))] = &link;
        if (link.transceivers.at(side) != no_piece)
          fitted_[cage_of(link.ends.at(side))] = link.transceivers.at(side);
      }
    }
    claimed_.assign(blueprint_.pieces.size(), false);
    std::vector<Bundle> changed;
    for (const Bundle bundle : bundles_of(blueprint_.links[phase])) {
      for (Link* link : bundle) link->length_m = std::max(link->offer.length_m, length_of(*link));
      if (!keep(bundle)) changed.push_back(bundle);
    }
    for (const Bundle bundle : changed) assemble(bundle);
  }

  void finish() {
    if (too_short_ > 0)
      blueprint_.problems.push_back(
          fmt::format("links longer than their parts reach ({}), such as {}", too_short_, worst_text_));
    for (const Part* cable : doubtful_) {
      blueprint_.notes.push_back(
          fmt::format("{} is of another generation than a switch, and the catalogue names no connectors; "
                      "check that it plugs in",
                      cable->name));
    }
  }

 private:
  std::size_t slot_of(PortRef port) const { return first_slot_[port.node] + raw(port.port); }
  /// The slot of its first port.
  std::size_t cage_of(PortRef port) const {
    return slot_of(port) - (raw(port.port) - 1) % blueprint_.devices[port.node].faceplate.numbers_per_cage();
  }

  double length_of(const Link& link) const {
    const Place& a = blueprint_.devices[link.ends[0].node].place;
    const Place& b = blueprint_.devices[link.ends[1].node].place;
    if (a.rack == no_rack || b.rack == no_rack) return 0;  // between two routers of a capture
    return cable_length_m(blueprint_.racks[a.rack], a.unit, blueprint_.racks[b.rack], b.unit,
                          blueprint_.layout);
  }

  std::vector<Bundle> bundles_of(Links& links) {
    DisjointSets joined(slots_);
    for (const Link& link : links) joined.join(cage_of(link.ends[0]), cage_of(link.ends[1]));
    std::vector<std::uint32_t> next(slots_ + 1);
    for (const Link& link : links) ++next[joined.find(cage_of(link.ends[0])) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    sorted_.resize(links.size());
    std::vector<Bundle> bundles;
    for (std::size_t root = 0; root < slots_; ++root) {
      if (next[root + 1] > next[root])
        bundles.emplace_back(sorted_.data() + next[root], next[root + 1] - next[root]);
    }
    for (Link& link : links) sorted_[next[joined.find(cage_of(link.ends[0]))]++] = &link;
    return bundles;
  }

  /// What it was in the phase before, here or with its second end elsewhere.
  const Link* earlier(const Link& link) const {
    const Link* found = before_[slot_of(link.ends[0])];
    return found && std::ranges::count(found->ends, link.moved_from.value_or(link.ends[1])) > 0 ? found
                                                                                                : nullptr;
  }

  /// False unless all its links stay as they are.
  bool keep(Bundle bundle) {
    const auto stays = [&](const Link* link) {
      const Link* old = earlier(*link);
      return old && !link->moved_from && old->offer.cord == link->offer.cord &&
             std::ranges::is_permutation(old->offer.transceivers, link->offer.transceivers);
    };
    if (!std::ranges::all_of(bundle, stays)) return false;
    for (Link* link : bundle) {
      link->work = Work::Keep;
      link->cord = earlier(*link)->cord;
      if (link->cord != no_piece) claimed_[link->cord] = true;
      for (const std::size_t side : {0, 1})
        link->transceivers.at(side) = fitted_[cage_of(link->ends.at(side))];
    }
    return true;
  }

  Socket socket_of(PortRef end, LinkRate rate) {
    constexpr unsigned least_cage_lanes = 4;
    const Device& device = blueprint_.devices[end.node];
    const auto known = std::ranges::find(cages_, cage_of(end));
    Socket socket{static_cast<unsigned>(known - cages_.begin()), device.model,
                  blueprint_.is_switch(end.node)};
    if (known == cages_.end()) cages_.push_back(cage_of(end));
    if (const PieceId fitted = fitted_[cage_of(end)]; fitted != no_piece)
      socket.fitted = blueprint_.pieces[fitted];
    const unsigned lanes = lanes_of(device.model ? device.model->rate : rate);
    socket.cage_lanes = std::max(least_cage_lanes, lanes * device.faceplate.per_cage);
    socket.first_lane = (slot_of(end) - cage_of(end)) * lanes / device.faceplate.split;
    socket.port_lanes = device.faceplate.per_cage > 1 ? lanes : socket.cage_lanes;
    if (blueprint_.takes_half(end.node, rate)) socket.port_lanes = lanes / 2;
    return socket;
  }

  void assemble(Bundle bundle) {
    cages_.clear();
    strands_.clear();
    for (const Link* link : bundle) {
      Strand& strand = strands_.emplace_back(
          Strand{{socket_of(link->ends[0], link->rate), socket_of(link->ends[1], link->rate)},
                 link->rate,
                 link->length_m,
                 link->offer});
      if (const Link* old = earlier(*link); old && old->cord != no_piece && !claimed_[old->cord]) {
        strand.own_cord = old->cord;
        const Part* part = blueprint_.pieces[old->cord];
        if (blueprint_.catalogue->find(part->kind, part->name) == part) strand.own_part = part;
      }
    }
    const Assembly* found = assembler_.choose(strands_, static_cast<unsigned>(cages_.size()));
    if (!found) refuse(bundle);
    if (found->doubtful) doubtful_.insert(found->cords[0].part);
    ids_.clear();
    for (const Assembly::Cord& cord : found->cords) {
      if (cord.reused != no_piece) claimed_[cord.reused] = true;
      ids_.push_back(cord.reused != no_piece ? cord.reused : blueprint_.pieces.add(cord.part));
    }
    for (std::size_t cage = 0; cage < cages_.size(); ++cage) {
      const Part* wanted = found->transceivers.empty() ? nullptr : found->transceivers[cage];
      const PieceId fitted = fitted_[cages_[cage]];
      ids_.push_back(!wanted ? no_piece
                     : fitted != no_piece && blueprint_.pieces[fitted] == wanted
                         ? fitted
                         : blueprint_.pieces.add(wanted));
    }
    for (std::size_t i = 0; i < bundle.size(); ++i) {
      Link& link = *bundle[i];
      link.cord = ids_[found->cord_of[i]];
      for (const std::size_t side : {0, 1})
        link.transceivers.at(side) = ids_[found->cords.size() + strands_[i].ends.at(side).cage];
      link.work = work_on(link);
      if (link.work != Work::Keep) check_reach(link);
    }
  }

  Work work_on(const Link& link) const {
    const Link* old = earlier(link);
    if (!old) return Work::New;
    if (old->cord != link.cord) return Work::Replace;
    if (link.moved_from) return Work::Move;
    return std::ranges::is_permutation(old->transceivers, link.transceivers) ? Work::Keep : Work::Replace;
  }

  void check_reach(const Link& link) {
    const Part* cord = blueprint_.pieces[link.cord];
    const Part* limit = link.length_m > cord->reach_m ? cord : nullptr;
    for (const PieceId id : link.transceivers) {
      if (!limit && id != no_piece && blueprint_.pieces[id]->reach_m < cord->reach_m)
        limit = blueprint_.pieces[id];
    }
    if (!limit) return;
    ++too_short_;
    const double length_m = limit == cord ? link.length_m : cord->reach_m;
    if (length_m - limit->reach_m <= worst_excess_m_) return;
    worst_excess_m_ = length_m - limit->reach_m;
    worst_text_ =
        fmt::format("that from {} to {}: it needs {} m, and {} reaches {} m", end_text(blueprint_, link, 0),
                    end_text(blueprint_, link, 1), length_m, limit->name, limit->reach_m);
  }

  [[noreturn]] void refuse(Bundle bundle) const {
    const auto is_offered = [](const Link* link) {
      return link->offer.cord || link->offer.transceivers[0] || link->offer.transceivers[1];
    };
    const Link& link = **std::ranges::max_element(
        bundle, {}, [&](const Link* one) { return std::pair(is_offered(one), one->length_m); });
    const std::string sharing =
        bundle.size() > 1 ? fmt::format(", which shares plugs with {} more", bundle.size() - 1) : "";
    const std::string where =
        fmt::format("from {} to {}{}", end_text(blueprint_, link, 0), end_text(blueprint_, link, 1), sharing);
    if (is_offered(&link)) {
      std::vector<std::string_view> names;
      for (const Part* part : {link.offer.transceivers[0], link.offer.cord, link.offer.transceivers[1]}) {
        if (part) names.push_back(part->name);
      }
      throw JobFailure(fmt::format("the listed parts do not plug together for the link {}: {}", where,
                                   fmt::join(names, ", ")));
    }
    const Part* model = blueprint_.devices[link.ends[1].node].model;
    throw JobFailure(fmt::format("no parts fit the {} link of {} m {}",
                                 to_string(link.rate, model ? model->protocol : Protocol::InfiniBand),
                                 link.length_m, where));
  }

  Blueprint& blueprint_;
  Assembler assembler_;
  std::size_t slots_ = 0;  // one for each port of each node
  IdVector<NodeId, std::size_t> first_slot_;
  std::vector<const Link*> before_;  // by slot, as is `fitted_`
  std::vector<PieceId> fitted_;
  IdVector<PieceId, bool> claimed_;
  std::vector<Link*> sorted_;

  std::vector<std::size_t> cages_;  // of one bundle, as are the next two
  std::vector<Strand> strands_;
  std::vector<PieceId> ids_;

  std::set<const Part*> doubtful_;
  std::size_t too_short_ = 0;
  double worst_excess_m_ = 0;
  std::string worst_text_;
};

}  // namespace

void choose_parts(Blueprint& blueprint) {
  Cabler cabler(blueprint);
  for (unsigned phase = 1; phase <= blueprint.last_phase(); ++phase) cabler.cable(phase);
  cabler.finish();
}

std::string port_label(const Blueprint& blueprint, PortRef end, LinkRate rate) {
  const Node& node = blueprint.draft.nodes[end.node];
  if (node.is_switch())
    return blueprint.devices[end.node].faceplate.label(end.port, blueprint.takes_half(end.node, rate));
  const std::size_t blank = node.description.find(' ');
  if (blank == std::string::npos) return std::to_string(raw(end.port));
  return node.description.substr(blank + 1) + (node.port_count() > 1 ? fmt::format("/{}", end.port) : "");
}

std::string device_name(const Blueprint& blueprint, NodeId id) {
  const Node& node = blueprint.draft.nodes[id];
  return node.description.substr(0, node.is_switch() ? std::string::npos : node.description.find(' '));
}

}  // namespace weft::plan
