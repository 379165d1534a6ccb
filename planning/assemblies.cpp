#include "planning/assemblies.hpp"

#include <algorithm>
#include <cmath>

namespace weft::plan {
namespace {

std::vector<const Part*> cheapest_first(const Catalogue& catalogue, PartKind kind) {
  std::vector<const Part*> parts = catalogue.all(kind);
  std::ranges::stable_sort(parts, {}, [](const Part* part) { return std::pair(part->price, part->watts); });
  return parts;
}

bool takes_plug(const Socket& socket, const Connector& plug) {
  return !socket.owner || plugs_into(plug, socket.owner->connector);
}

/// Ports up to HDR have QSFP cages, and faster ones mostly OSFP.
bool is_doubtful(const Part& cable, const Socket& socket) {
  return socket.of_switch && (cable.connector.bits == 0 || socket.owner->connector.bits == 0) &&
         (cable.rate.speed >= LinkSpeed::Ndr) != (socket.owner->rate.speed >= LinkSpeed::Ndr);
}

/// With its near plug in the cage `hub`. Each leg takes an equal share of the lanes, in order. A leg must not
/// have lanes to spare for another link, which would come up although no plan has it.
bool fits_from(const Part& cable, std::span<const Strand> bundle, unsigned hub) {
  const unsigned lanes = cable.links * lanes_of(cable.rate);
  const unsigned leg_lanes = lanes / cable.legs;
  std::array<unsigned, max_links_in_plug> far_cage{};
  std::array<unsigned, max_links_in_plug> lanes_used{};
  for (const Strand& strand : bundle) {
    const std::size_t side = strand.ends[0].cage == hub ? 0 : 1;
    const Socket& near = strand.ends.at(side);
    const Socket& far = strand.ends.at(1 - side);
    const unsigned offset = near.first_lane % leg_lanes;
    if (near.cage != hub || far.cage == hub || cable.rate.speed < strand.rate.speed ||
        !takes_plug(near, cable.connector) || !takes_plug(far, cable.far_connector) ||
        lanes > near.cage_lanes || leg_lanes > far.cage_lanes || near.first_lane >= lanes ||
        offset != far.first_lane || offset + lanes_of(strand.rate) > leg_lanes ||
        (cable.legs > 1 && (!near.of_switch || leg_lanes < near.port_lanes)))
      return false;
    const unsigned leg = near.first_lane / leg_lanes;
    for (unsigned other = 0; other < cable.legs; ++other) {
      if (lanes_used.at(other) > 0 && (far_cage.at(other) == far.cage) != (other == leg)) return false;
    }
    far_cage.at(leg) = far.cage;
    lanes_used.at(leg) += std::min(near.port_lanes, far.port_lanes);
  }
  return std::ranges::all_of(lanes_used, [&](unsigned used) { return used == 0 || used >= leg_lanes; });
}

/// A port with fewer lanes than the transceiver's optical port shares that with others, through a splitter.
bool is_trunk(const Socket& socket, LinkRate optical) {
  return socket.of_switch && socket.port_lanes < lanes_of(optical);
}

bool suits(const Part& transceiver, const Strand& strand, std::size_t side, LinkRate optical) {
  const Socket& socket = strand.ends.at(side);
  const unsigned lanes = transceiver.links * lanes_of(transceiver.rate);
  const Part* offered = strand.offer.transceivers.at(side);
  const bool on_leg = !socket.of_switch && is_trunk(strand.ends.at(1 - side), optical);
  return (!offered || offered == &transceiver) && takes_plug(socket, transceiver.connector) &&
         (on_leg ? covers(transceiver.rate, strand.rate) : transceiver.rate == optical) &&
         (socket.of_switch || transceiver.links == 1) && lanes <= socket.cage_lanes &&
         socket.first_lane + lanes_of(strand.rate) <= lanes;
}

}  // namespace

Assembler::Assembler(const Catalogue& catalogue) : cables_(cheapest_first(catalogue, PartKind::Cable)) {
  const std::vector<const Part*> transceivers = cheapest_first(catalogue, PartKind::Transceiver);
  const std::vector<const Part*> fibres = cheapest_first(catalogue, PartKind::Fibre);
  for (const Part* first : transceivers) {
    const auto known = [&](const Optics& other) {
      return other.fibre == first->fibre && other.rate == first->rate;
    };
    if (std::ranges::any_of(optics_, known)) continue;
    Optics& optics = optics_.emplace_back(Optics{first->fibre, first->rate});
    std::ranges::copy_if(transceivers, std::back_inserter(optics.transceivers), [&](const Part* part) {
      return part->fibre == first->fibre && part->rate.speed == first->rate.speed;
    });
    std::ranges::copy_if(fibres, std::back_inserter(optics.fibres),
                         [&](const Part* part) { return part->fibre == first->fibre; });
  }
}

const Assembly* Assembler::choose(std::span<const Strand> bundle, unsigned cages) {
  bundle_ = bundle;
  cages_ = cages;
  found_ = false;
  if (bundle.size() <= max_links_in_plug) {
    for (const Strand& strand : bundle) {
      if (strand.own_part && strand.own_part->kind == PartKind::Cable)
        try_cable(*strand.own_part, strand.own_cord);
    }
    for (const Part* cable : cables_) {
      if (found_ && !best_.doubtful) break;
      try_cable(*cable, no_piece);
    }
  }
  for (const Optics& optics : optics_) try_optics(optics);
  return found_ ? &best_ : nullptr;
}

void Assembler::keep_if_best() {
  const auto burden = [](const Assembly& one) { return std::tuple(one.doubtful, one.price, one.watts); };
  if (!found_ || burden(trial_) < burden(best_)) std::swap(trial_, best_);
  found_ = true;
}

void Assembler::try_cable(const Part& cable, PieceId reused) {
  bool doubtful = false;
  for (const Strand& strand : bundle_) {
    const Offer& offer = strand.offer;
    if (offer.cord ? offer.cord != &cable
                   : cable.reach_m < strand.length_m || offer.transceivers[0] || offer.transceivers[1])
      return;
    doubtful = doubtful || is_doubtful(cable, strand.ends[0]) || is_doubtful(cable, strand.ends[1]);
  }
  if (!fits_from(cable, bundle_, bundle_[0].ends[1].cage) &&
      !fits_from(cable, bundle_, bundle_[0].ends[0].cage))
    return;
  trial_.cords.assign(1, {&cable, reused});
  trial_.cord_of.assign(bundle_.size(), 0);
  trial_.transceivers.clear();
  trial_.price = reused == no_piece ? cable.price : 0;
  trial_.watts = cable.watts;
  trial_.doubtful = doubtful;
  keep_if_best();
}

void Assembler::try_optics(const Optics& optics) {
  // Unlike a cable, a transceiver does not run its lanes any slower.
  const auto serves = [&](const Strand& strand) {
    return strand.rate.speed == optics.rate.speed && covers(optics.rate, strand.rate);
  };
  trial_.price = trial_.watts = 0;
  trial_.doubtful = false;
  if (std::ranges::all_of(bundle_, serves) && choose_transceivers(optics) && choose_fibres(optics))
    keep_if_best();
}

bool Assembler::choose_transceivers(const Optics& optics) {
  order_.clear();
  for (unsigned end = 0; end < 2 * bundle_.size(); ++end)
    order_.emplace_back(bundle_[end / 2].ends.at(end % 2).cage, end);
  std::ranges::sort(order_);
  trial_.transceivers.assign(cages_, nullptr);
  auto next = order_.begin();
  for (unsigned cage = 0; cage < cages_; ++cage) {
    const auto first = next;
    while (next != order_.end() && next->first == cage) ++next;
    const std::span ends(first, next);
    const auto will_do = [&](const Part* transceiver) {
      return std::ranges::all_of(ends, [&](const auto& entry) {
        const Strand& strand = bundle_[entry.second / 2];
        const auto carries = [&](const Part* fibre) {  // light runs the whole fibre, however it is coiled
          return (strand.offer.cord ? strand.offer.cord == fibre : fibre->reach_m >= strand.length_m) &&
                 fibre->reach_m <= transceiver->reach_m;
        };
        return suits(*transceiver, strand, entry.second % 2, optics.rate) &&
               (strand.offer.transceivers.at(entry.second % 2) ||
                std::ranges::any_of(optics.fibres, carries));
      });
    };
    const Part* fitted = bundle_[ends[0].second / 2].ends.at(ends[0].second % 2).fitted;
    auto chosen = std::ranges::find(optics.transceivers, fitted);
    if (chosen == optics.transceivers.end() || !will_do(*chosen))
      chosen = std::ranges::find_if(optics.transceivers, will_do);
    if (chosen == optics.transceivers.end()) return false;
    trial_.transceivers[cage] = *chosen;
    trial_.price += *chosen == fitted ? 0 : (*chosen)->price;
    trial_.watts += (*chosen)->watts;
    if (found_ && !best_.doubtful && trial_.price > best_.price) return false;
  }
  return true;
}

bool Assembler::choose_fibres(const Optics& optics) {
  const unsigned lanes = lanes_of(optics.rate);
  trial_.cords.clear();
  trial_.cord_of.assign(bundle_.size(), 0);
  order_.clear();
  for (unsigned i = 0; i < bundle_.size(); ++i) {
    const auto& [a, b] = bundle_[i].ends;
    const Socket& near = is_trunk(a, optics.rate) ? a : b;
    const Socket& far = is_trunk(a, optics.rate) ? b : a;
    if (is_trunk(far, optics.rate)) return false;
    order_.emplace_back(near.cage * max_links_in_plug + near.first_lane / lanes, i);
  }
  std::ranges::sort(order_);
  for (auto first = order_.begin(); first != order_.end();) {
    const auto last =
        std::find_if(first, order_.end(), [&](const auto& entry) { return entry.first != first->first; });
    unsigned legs = 1;
    for (const Socket& end : bundle_[first->second].ends)
      legs = is_trunk(end, optics.rate) ? lanes / end.port_lanes : legs;
    if (last - first > legs || !add_fibre(optics, {first, last}, legs)) return false;
    first = last;
  }
  return true;
}

bool Assembler::add_fibre(const Optics& optics, std::span<const std::pair<unsigned, unsigned>> members,
                          unsigned legs) {
  const auto will_do = [&](const Part* fibre) {
    return fibre->legs == legs && std::ranges::all_of(members, [&](const auto& member) {
             const Strand& strand = bundle_[member.second];
             const auto lights = [&](const Socket& end) {
               return trial_.transceivers[end.cage]->reach_m >= fibre->reach_m;
             };
             if (strand.offer.cord) return strand.offer.cord == fibre;
             return fibre->reach_m >= strand.length_m && std::ranges::all_of(strand.ends, lights);
           });
  };
  Assembly::Cord cord;
  for (const auto& member : members) {
    const Strand& strand = bundle_[member.second];
    trial_.cord_of[member.second] = static_cast<unsigned>(trial_.cords.size());
    if (std::ranges::count(optics.fibres, strand.own_part) > 0 && will_do(strand.own_part) &&
        (strand.own_part->legs == 1 ||
         std::ranges::count(trial_.cords, strand.own_cord, &Assembly::Cord::reused) == 0))
      cord = {strand.own_part, strand.own_cord};
  }
  if (!cord.part) {
    const auto cheapest = std::ranges::find_if(optics.fibres, will_do);
    if (cheapest == optics.fibres.end()) return false;
    cord.part = *cheapest;
    trial_.price += cord.part->price;
  }
  trial_.cords.push_back(cord);
  return true;
}

}  // namespace weft::plan
