// The directed-route sweep. Returns every node and cable that it could establish, and a gap for each other
// link that it saw up.
//
// It goes breadth first, one distance at a time with many requests in flight, so routes are shortest. A round
//   1. probes every link that is up on the switches found last, for the NodeInfo and LID of what is there;
//   2. reads all of each node that is new;
//   3. asks each new node, and each switch probed from, for its NodeInfo again by the same route.
// Replies other than NodeInfo do not say who sent them, and GUIDs may be duplicates. So step 3 throws away
// what was read over a route that has changed, and a cable to a known switch counts only if both ends agree.
// A sweep that leaves gaps is repeated, as a link that failed halfway may have cut its routes.
//
// A directed route holds 63 hops. Beyond that, it starts at a switch that is reached by its LID.

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>
#include <utility>

#include "discovery/ib/survey.hpp"
#include "support/error.hpp"

namespace weft::ib {
namespace {

constexpr unsigned max_sweeps = 3;

/// A look down one route, from a port of a known node or, to begin with, at the local node.
struct Probe {
  std::optional<PortRef> from;
  Route route;
  std::optional<Block> info;  // NodeInfo
  Lid lid = no_lid;
  std::optional<Block> description;  // read where there is no LID to tell nodes apart by
  std::optional<SurveyedNode> node;  // if this probe was the one to read it
  std::optional<GapCause> failure;

  Guid guid() const { return get<Guid>(*info, node_info::guid); }
  PortNumber port() const { return get<PortNumber>(*info, node_info::local_port); }
};

class Sweep {
 public:
  explicit Sweep(Requester& requester) : requester_(requester) {}

  Survey run() && {
    std::deque<Probe> probes(1);
    while (!probes.empty()) {
      for (Probe& probe : probes) look(probe);
      requester_.finish();
      // A node that cannot be read through one link is tried through the next.
      do {
        read_new_nodes(probes);
        confirm_routes(probes);
      } while (admit_new_nodes(probes));
      for (const Probe& probe : probes) record(probe);
      if (survey_.nodes.empty()) throw JobFailure("the local port does not answer");
      probes = next_probes();
    }
    join_agreeing_ends();
    return std::move(survey_);
  }

 private:
  /// Runs `take` on the attribute, or marks the probe as failed.
  template <class Take>
  void read(Probe& probe, Attribute attribute, unsigned modifier, Take take) {
    requester_.get(probe.route, attribute, modifier, [&probe, take](const std::optional<Block>& block) {
      if (block) return take(*block);
      probe.failure = GapCause::NoAnswer;
    });
  }

  void look(Probe& probe) {
    read(probe, Attribute::NodeInfo, 0, [this, &probe](const Block& info) {
      probe.info = info;
      // No cable leads into port 0.
      if (!is_plausible(info) || (probe.from && probe.port() == management_port))
        probe.failure = GapCause::NoAnswer;
      read(probe, Attribute::PortInfo, 0, [this, &probe](const Block& own) {
        probe.lid = get<Lid>(own, port_info::lid);
        if (probe.lid != no_lid) return;
        read(probe, Attribute::NodeDescription, 0, [&probe](const Block& text) { probe.description = text; });
      });
    });
  }

  void read_new_nodes(std::deque<Probe>& probes) {
    std::unordered_map<Guid, Probe*> readers;
    for (Probe& probe : probes) {
      if (probe.failure || known_.contains(probe.guid()) || !readers.emplace(probe.guid(), &probe).second)
        continue;
      SurveyedNode& node = probe.node.emplace(*probe.info);
      read(probe, Attribute::NodeDescription, 0, [&node](const Block& text) { node.description = text; });
      if (node.is_switch())
        read(probe, Attribute::SwitchInfo, 0, [&node](const Block& info) { node.switch_info = info; });
      for (const PortNumber port : IdRange<PortNumber>(node.is_switch() ? 0 : 1, node.ports.size())) {
        read(probe, Attribute::PortInfo, raw(port),
             [&node, port](const Block& info) { node.ports[port].info = info; });
      }
    }
    requester_.finish();
    for (Probe& probe : probes) {
      if (probe.node && !probe.failure) read_vendor_speeds(probe);
    }
    requester_.finish();
  }

  void read_vendor_speeds(Probe& probe) {
    for (const PortNumber port : IdRange<PortNumber>(1, probe.node->ports.size())) {
      if (!probe.node->may_be_fdr10(port)) continue;
      const Packet request = make_smp(probe.route, Method::Get, Attribute::MellanoxPortInfo, raw(port));
      requester_.ask(request, [&probe, port](const Reply* reply) {
        if (reply == nullptr) probe.failure = GapCause::NoAnswer;
        probe.node->ports[port].fdr10 = shows_fdr10(reply);
      });
    }
  }

  void confirm_routes(std::deque<Probe>& probes) {
    std::unordered_map<NodeId, std::optional<GapCause>> parents;
    for (Probe& probe : probes) {
      if (probe.failure) continue;
      if (probe.from) parents.try_emplace(probe.from->node);
      if (!probe.node) continue;
      read(probe, Attribute::NodeInfo, 0, [&probe](const Block& info) {
        if (info != probe.info) probe.failure = GapCause::Changed;
      });
    }
    for (auto& parent : parents) {
      requester_.get(routes_[parent.first], Attribute::NodeInfo, 0,
                     [this, &parent](const std::optional<Block>& info) {
                       if (!info || !same_node(*info, survey_.nodes[parent.first].info))
                         parent.second = info ? GapCause::Changed : GapCause::NoAnswer;
                     });
    }
    requester_.finish();
    for (Probe& probe : probes) {
      if (!probe.failure && probe.from) probe.failure = parents.at(probe.from->node);
    }
  }

  /// Returns whether some probe still shows a node that nobody has read.
  bool admit_new_nodes(std::deque<Probe>& probes) {
    for (Probe& probe : probes) {
      if (probe.node && !probe.failure) {
        const NodeId id = survey_.nodes.add(std::move(*probe.node));
        known_.emplace(probe.guid(), id);
        routes_.push_back(probe.route);
        if (probe.from) join(*probe.from, {id, probe.port()});
        if (!probe.from) survey_.origin = PortRef{id, probe.port()};
      }
      probe.node.reset();
    }
    return std::ranges::any_of(
        probes, [&](const Probe& probe) { return !probe.failure && !known_.contains(probe.guid()); });
  }

  void record(const Probe& probe) {
    if (!probe.from || survey_.port(*probe.from).peer) return;
    std::optional<GapCause>& gap = survey_.port(*probe.from).gap;
    gap = probe.failure;
    if (gap) return;
    const PortRef there{known_.at(probe.guid()), probe.port()};
    const SurveyedNode& node = survey_.nodes[there.node];
    if (!same_node(*probe.info, node.info) ||
        probe.lid != get<Lid>(node.ports[node.end_port(there.port)].info, port_info::lid) ||
        probe.description.value_or(node.description) != node.description || there == probe.from) {
      gap = GapCause::DuplicateGuid;
    } else if (survey_.port(there).peer || !survey_.port(there).link_up()) {
      gap = probe.lid == no_lid ? GapCause::DuplicateGuid : GapCause::Changed;
    } else if (node.is_switch()) {
      sightings_.emplace(*probe.from, there);
    } else {
      survey_.port(there).guid = get<Guid>(*probe.info, node_info::port_guid);
      join(*probe.from, there);
    }
  }

  /// The ends were read at different times: they must both have been up, at one rate.
  void join(PortRef a, PortRef b) {
    if (survey_.port(b).link_up() &&
        survey_.nodes[a.node].rate(a.port) == survey_.nodes[b.node].rate(b.port)) {
      return survey_.connect(a, b);
    }
    survey_.port(a).gap = survey_.port(b).gap = GapCause::Changed;
  }

  void join_agreeing_ends() {
    for (const auto& [near, far] : sightings_) {
      const auto back = sightings_.find(far);
      if (back != sightings_.end() && back->second == near) {
        join(near, far);
      } else {
        survey_.port(near).gap =
            back == sightings_.end() ? survey_.port(far).gap.value_or(GapCause::Changed) : GapCause::Changed;
      }
    }
  }

  /// Gives a switch at the end of the longest directed route a new start, if its LID does lead to it.
  void restart_by_lid(NodeId id) {
    const auto lid_at = [&](PortRef at) { return get<Lid>(survey_.port(at).info, port_info::lid); };
    const Route by_lid{.lid = lid_at({id, management_port}), .own_lid = lid_at(*survey_.origin)};
    if (by_lid.lid == no_lid || by_lid.own_lid == no_lid) return;
    requester_.get(by_lid, Attribute::NodeInfo, 0, [this, id, by_lid](const std::optional<Block>& info) {
      if (info && same_node(*info, survey_.nodes[id].info)) routes_[id] = by_lid;
    });
  }

  std::deque<Probe> next_probes() {
    const IdRange<NodeId> newest(std::exchange(probed_, survey_.nodes.size()), survey_.nodes.size());
    for (const NodeId id : newest) {
      if (survey_.nodes[id].is_switch() && routes_[id].ports.size() == max_directed_hops) restart_by_lid(id);
    }
    requester_.finish();
    std::deque<Probe> probes;
    for (const NodeId id : newest) {
      for (const PortNumber number : IdRange<PortNumber>(1, survey_.nodes[id].ports.size())) {
        const PortRef from{id, number};
        SurveyedPort& port = survey_.port(from);
        if (!port.link_up() || port.peer || port.gap ||
            (!survey_.nodes[id].is_switch() && from != survey_.origin))
          continue;
        if (routes_[id].ports.size() == max_directed_hops) {
          port.gap = GapCause::TooFar;
        } else {
          probes.emplace_back(Probe{from, routes_[id]}).route.ports.push_back(number);
        }
      }
    }
    return probes;
  }

  Requester& requester_;
  Survey survey_;
  IdVector<NodeId, Route> routes_;
  std::unordered_map<Guid, NodeId> known_;
  std::map<PortRef, PortRef> sightings_;  // of one known switch from another
  std::size_t probed_ = 0;
};

}  // namespace

Discovery discover_by_sweep(Transport& transport, const RequestOptions& options) {
  Requester requester(transport, options);
  const auto sweep = [&] { return conclude(Sweep(requester).run(), GapCause::BehindAdapter, {}); };
  Discovery best = sweep();
  for (unsigned count = 1; count < max_sweeps && !best.gaps.empty(); ++count) {
    Discovery next = sweep();
    if (next.gaps == best.gaps && next.fabric.nodes() == best.fabric.nodes()) break;
    if (next.gaps.size() <= best.gaps.size() || next.fabric.cables().size() > best.fabric.cables().size())
      best = std::move(next);
  }
  best.requests = requester.counts();
  return best;
}

}  // namespace weft::ib
