#include "planning/ports.hpp"

#include <algorithm>
#include <numeric>

#include "support/divide_up.hpp"
#include "support/error.hpp"

namespace weft::plan {
namespace {

using Use = SwitchPorts::Use;

Use use_at(const Blueprint& blueprint, const Link& link, std::size_t side) {
  if (!blueprint.is_switch(link.ends.at(1 - side).node)) return Use::Hosts;
  return blueprint.devices[link.ends.at(side).node].level <
                 blueprint.devices[link.ends.at(1 - side).node].level
             ? Use::Up
             : Use::Down;
}

/// Numbers the upper ends in the order in which the links name them, which is that of a switch's uplinks.
IdVector<NodeId, std::uint32_t> upper_order(const Blueprint& blueprint, const Links& links) {
  IdVector<NodeId, std::uint32_t> order(blueprint.devices.size(), UINT32_MAX);
  for (std::uint32_t i = 0; i < links.size(); ++i)
    order[links[i].ends[1].node] = std::min(order[links[i].ends[1].node], i);
  return order;
}

void carry_ports_over(const Blueprint& blueprint, const Links& before, Links& links) {
  std::map<std::pair<NodeId, NodeId>, std::deque<const Link*>> between;
  for (const Link& link : before) between[{link.ends[0].node, link.ends[1].node}].push_back(&link);
  for (auto& [nodes, parallel] : between)
    std::ranges::sort(parallel, {}, [](const Link* link) { return link->ends[0].port; });
  for (Link& link : links) {
    const auto found = between.find({link.ends[0].node, link.ends[1].node});
    if (found == between.end() || found->second.empty()) continue;
    link = {.ends = found->second.front()->ends,
            .rate = found->second.front()->rate,
            .offer = found->second.front()->offer};
    found->second.pop_front();
  }
  std::map<NodeId, std::deque<const Link*>> in_excess;
  for (const auto& [nodes, parallel] : between)
    std::ranges::copy(parallel, std::back_inserter(in_excess[nodes.first]));
  const IdVector<NodeId, std::uint32_t> order = upper_order(blueprint, links);
  std::ranges::stable_sort(links, {}, [&](const Link& link) { return order[link.ends[1].node]; });
  for (auto& entry : in_excess)
    std::ranges::sort(entry.second, {}, [](const Link* link) { return link->ends[0].port; });
  for (Link& link : links) {
    std::deque<const Link*>& free = in_excess[link.ends[0].node];
    if (link.ends[0].port != any_port || free.empty()) continue;
    link.ends[0] = free.front()->ends[0];
    link.moved_from = free.front()->ends[1];
    free.pop_front();
  }
  for (const auto& [node, left] : in_excess) {
    if (!left.empty())
      throw JobFailure(
          fmt::format("it leaves cables of '{}' unplugged", blueprint.draft.nodes[node].description));
  }
}

struct OpenEnd {
  Use use;
  LinkRate rate;
  std::uint32_t peer;  // its place in the order of the ports
  PortRef* end;

  auto bundle() const { return std::tuple(use, rate.speed, rate.width, peer); }
};

/// `ends` have one use, and parallel links are together.
bool plug_in(std::span<const OpenEnd> ends, const Faceplate& faceplate, SwitchPorts& ports) {
  const Use use = ends.front().use;
  const auto cages = static_cast<unsigned>(divide_up(ends.size(), faceplate.per_cage));
  unsigned cage = use == Use::Up ? ports.start_of_last(cages) : 0;
  const auto plug = [&](const OpenEnd& open, bool start_cage) {
    open.end->port = ports.take(open.rate, use, start_cage, cage).value_or(any_port);
    return open.end->port != any_port;
  };
  std::vector<const OpenEnd*> single;
  for (std::size_t first = 0, last = 0; first < ends.size(); first = last) {
    while (last < ends.size() && ends[last].bundle() == ends[first].bundle()) ++last;
    const unsigned per_cage = ports.links_per_cage(ends[first].rate);
    for (std::size_t i = first; i < last; ++i) {
      if (i - first >= (last - first) / per_cage * per_cage) {
        single.push_back(&ends[i]);
      } else if (!plug(ends[i], (i - first) % per_cage == 0)) {
        return false;
      }
    }
  }
  return std::ranges::all_of(single, [&](const OpenEnd* open) { return plug(*open, false); });
}

}  // namespace

SwitchPorts::SwitchPorts(const Device& device)
    : faceplate_(device.faceplate), lanes_(lanes_of(device.model->rate)), cages_(faceplate_.cages()) {}

void SwitchPorts::mark(PortNumber port, LinkRate rate, Use use) {
  if (raw(port) > faceplate_.cages() * faceplate_.numbers_per_cage())
    return;  // such as an aggregation node's
  Cage& cage = cages_[faceplate_.cage_of(port)];
  const unsigned offset = (raw(port) - 1) % faceplate_.numbers_per_cage();
  cage = {use, rate, cage.taken | bits_at(offset - offset % step(rate), rate)};
}

unsigned SwitchPorts::room(LinkRate rate) const {
  unsigned count = 0;
  for (const Cage& cage : cages_) {
    if (cage.use != Use::None && cage.rate != rate) continue;
    for (unsigned offset = 0; offset < faceplate_.numbers_per_cage(); offset += step(rate))
      count += (cage.taken & bits_at(offset, rate)) == 0 ? 1 : 0;
  }
  return count;
}

unsigned SwitchPorts::start_of_last(unsigned empty_cages) const {
  auto cage = static_cast<unsigned>(cages_.size());
  while (cage > 0 && empty_cages > 0) empty_cages -= cages_[--cage].use == Use::None ? 1 : 0;
  return cage;
}

std::optional<PortNumber> SwitchPorts::take_in(unsigned cage, LinkRate rate, Use use) {
  if (cages_[cage].use != Use::None && cages_[cage].rate != rate) return std::nullopt;
  for (unsigned offset = 0; offset < faceplate_.numbers_per_cage(); offset += step(rate)) {
    if ((cages_[cage].taken & bits_at(offset, rate)) != 0) continue;
    const auto port = static_cast<PortNumber>(cage * faceplate_.numbers_per_cage() + offset + 1);
    mark(port, rate, use);
    return port;
  }
  return std::nullopt;
}

std::optional<PortNumber> SwitchPorts::take(LinkRate rate, Use use, bool start_cage, unsigned& from_cage) {
  const auto first_among = [&](std::optional<Use> wanted) -> std::optional<PortNumber> {
    for (unsigned i = 0, cage = from_cage; i < cages_.size();
         ++i, cage = cage + 1 < cages_.size() ? cage + 1 : 0) {
      if (const auto port = cages_[cage].use == wanted.value_or(cages_[cage].use) ? take_in(cage, rate, use)
                                                                                  : std::nullopt) {
        from_cage = cage;
        return port;
      }
    }
    return std::nullopt;
  };
  std::optional<PortNumber> port = start_cage ? std::nullopt : first_among(use);
  if (!port) port = first_among(Use::None);
  return port ? port : first_among(std::nullopt);
}

IdVector<NodeId, SwitchPorts> ports_in_use(const Blueprint& blueprint, const Links& links) {
  IdVector<NodeId, SwitchPorts> ports(blueprint.devices.size());
  for (const NodeId id : ports.ids()) {
    if (blueprint.is_switch(id)) ports[id] = SwitchPorts(blueprint.devices[id]);
  }
  for (const Link& link : links) {
    for (const std::size_t side : {0, 1}) {
      const PortRef end = link.ends.at(side);
      if (end.port == any_port || !blueprint.is_switch(end.node)) continue;
      // A cage whose plug is unknown must be cabled anew before it takes another link.
      const bool unknown =
          blueprint.pieces.empty() && blueprint.devices[link.ends.at(1 - side).node].phase == today;
      ports[end.node].mark(end.port, link.rate, unknown ? Use::Unknown : use_at(blueprint, link, side));
    }
  }
  return ports;
}

void add_phase(Blueprint& blueprint, Links links) {
  for (Link& link : links) link = {{PortRef{link.ends[0].node}, PortRef{link.ends[1].node}}, link.rate};
  if (!blueprint.links.back().empty()) carry_ports_over(blueprint, blueprint.links.back(), links);
  IdVector<NodeId, SwitchPorts> ports = ports_in_use(blueprint, links);
  const IdVector<NodeId, std::uint32_t> order = upper_order(blueprint, links);
  IdVector<NodeId, std::vector<OpenEnd>> open(ports.size());
  for (Link& link : links) {
    for (const std::size_t side : {0, 1}) {
      PortRef& end = link.ends.at(side);
      if (end.port != any_port) continue;
      if (blueprint.is_switch(end.node)) {
        const Use use = use_at(blueprint, link, side);
        const NodeId peer = link.ends.at(1 - side).node;
        open[end.node].push_back({use, link.rate, use == Use::Up ? order[peer] : raw(peer), &end});
      } else {
        end.port = PortNumber{1};
      }
    }
  }
  for (const NodeId id : open.ids()) {
    std::ranges::stable_sort(open[id], {}, &OpenEnd::bundle);
    for (const Use use : {Use::Up, Use::Hosts, Use::Down}) {
      const std::span ends(std::ranges::lower_bound(open[id], use, {}, &OpenEnd::use),
                           std::ranges::upper_bound(open[id], use, {}, &OpenEnd::use));
      if (!ends.empty() && !plug_in(ends, blueprint.devices[id].faceplate, ports[id]))
        throw JobFailure(
            fmt::format("'{}' has too few cages for its links", blueprint.draft.nodes[id].description));
    }
  }
  blueprint.links.push_back(std::move(links));
}

}  // namespace weft::plan
