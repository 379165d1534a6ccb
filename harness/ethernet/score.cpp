#include "harness/ethernet/score.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "sim/snmp/spanning_tree.hpp"
#include "support/disjoint_sets.hpp"

namespace weft::eth {
namespace {

double share(std::size_t part, std::size_t whole) {
  return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

/// "7", "bridge port 7" or a MAC address, which a device without IF-MIB may have for a port's name.
bool is_stand_in(const std::string& port) {
  return port.starts_with("bridge port ") || port.find_first_not_of("0123456789") == std::string::npos ||
         parse_mac(port);
}

class Scorer {
 public:
  Scorer(const EthernetNetwork& truth, const std::set<std::string>& polled, const Topology& found)
      : truth_(truth),
        polled_(polled),
        found_(found),
        ends_(truth),
        segments_(truth),
        reach_(truth, [&](EthernetDeviceId id) { return truth.devices[id].is_switch() && !is_polled(id); }) {
    std::size_t ports = 0;
    for (const EthernetDevice& device : truth.devices)
      first_port_.push_back(std::exchange(ports, ports + device.ports.size()));
    joined_ = DisjointSets(ports);
    score_.reported = found.links.size();
    for (const Link& link : found.links) judge(link);
    for (const EthernetLink& link : bmc_links_) joined_.join(part(link.a), part(link.b));
    score_.separate_bmcs = bmc_links_.size();
    for (const auto& [text, pairs] : aggregate_links_) {
      const auto is_joined = [&](const EthernetLink& pair) { return part(pair.a) == part(pair.b); };
      if (std::ranges::any_of(pairs, is_joined)) {
        add_duplicate(text);
      } else {
        score_.unpaired += pairs.size();
      }
    }
    for (const auto* doubts : {&found.undecided, &found.conflicts}) {
      for (const Doubt& doubt : *doubts) {
        for (const EthernetPortRef port : candidates(resolve(doubt.subject))) doubted_.insert(port);
      }
    }
    for (const SegmentId segment : segments_.ids()) count(segments_.members(segment));
  }

  Score finish() && { return std::move(score_); }

 private:
  bool is_polled(EthernetDeviceId id) const { return polled_.contains(truth_.devices[id].name); }
  std::uint32_t part(EthernetPortRef port) { return joined_.find(first_port_[port.device] + port.port); }
  std::string name(EthernetPortRef port) const {
    return truth_.devices[port.device].name + " " + truth_.port(port).name;
  }

  /// Discovery knows an unpolled device only from its announcements, which may name no port. Another tool may
  /// also omit the port of a host or an agentless switch, and without IF-MIB a port may have just a number.
  /// Such an end stands for all the device's ports.
  std::optional<TrueEnd> resolve(const End& end) const {
    const bool listed = end.node < found_.nodes.size();
    const bool unpolled = listed && found_.nodes[end.node].sources.empty();
    std::optional<TrueEnd> found = ends_.find(end, listed && !unpolled);
    if (!found && unpolled && found_.nodes[end.node].mac == no_mac &&
        !found_.nodes[end.node].addresses.empty())
      found = ends_.find({to_string(found_.nodes[end.node].addresses.front()), end.port}, false);
    if (!found) return found;
    const EthernetDevice& device = truth_.devices[found->device];
    const bool vague = listed && is_stand_in(end.port);
    if (vague && !parse_mac(end.port) && std::ranges::count(device.ports, end.port, &EthernetPort::name) == 0)
      found->ports.clear();
    if (!found->ports.empty()) return found;
    if (unpolled || vague || device.is_host() || !is_polled(found->device)) {
      found->ports.resize(device.ports.size());
      std::iota(found->ports.begin(), found->ports.end(), 0);
    }
    return found;
  }

  static std::vector<EthernetPortRef> candidates(const std::optional<TrueEnd>& end) {
    std::vector<EthernetPortRef> ports;
    for (std::size_t i = 0; end && i < end->ports.size(); ++i) ports.push_back({end->device, end->ports[i]});
    return ports;
  }

  /// Discovery has polled the device, but has not recognised it in a neighbour's announcement.
  bool is_second_copy(const End& end) const {
    return end.node < found_.nodes.size() && found_.nodes[end.node].sources.empty() &&
           polled_.contains(end.device);
  }

  void add_duplicate(const std::string& text) {
    ++score_.duplicates;
    score_.repeated.push_back(text);
  }

  void judge(const Link& link) {
    const auto a = resolve(link.a);
    const auto b = resolve(link.b);
    std::vector<EthernetLink> direct;
    bool reaches = false;
    const std::vector<EthernetPortRef> far_ports = candidates(b);
    for (const EthernetPortRef near : candidates(a)) {
      for (const EthernetPortRef far : far_ports) {
        if (near != far && segments_.of(near) == segments_.of(far)) direct.push_back({near, far});
        reaches = reaches || (reach_.of(near) == reach_.of(far) && (near != far || a->is_bmc != b->is_bmc));
      }
    }
    const std::string text = fmt::format("{} - {}", to_string(link.a), to_string(link.b));
    // A port that is named on a switch that was not polled must be the very port.
    const auto is_named_stub = [&](const std::optional<TrueEnd>& end, const End& said) {
      return said.port != no_port_name && end->ports.size() == 1 &&
             truth_.devices[end->device].is_managed_switch() && !is_polled(end->device);
    };
    if (!reaches || (direct.empty() && (is_named_stub(a, link.a) || is_named_stub(b, link.b)))) {
      score_.wrong_ends.push_back({{{link.a, a}, {link.b, b}}});
      return score_.wrong.push_back(text);
    }
    if (is_second_copy(link.a) || is_second_copy(link.b)) add_duplicate(text);
    if (direct.empty()) return;
    check_vlans(link, direct.front(), text);
    if (direct.size() > 1) {
      if (truth_.port(direct.front().a).aggregate != 0 && !a->is_bmc && !b->is_bmc)
        aggregate_links_.emplace_back(text, std::move(direct));
      return;
    }
    if ((a->is_bmc && link.a.port != "bmc") || (b->is_bmc && link.b.port != "bmc"))
      return bmc_links_.push_back(direct.front());
    if (!joined_.join(part(direct.front().a), part(direct.front().b))) add_duplicate(text);
  }

  void check_vlans(const Link& link, const EthernetLink& pair, const std::string& text) {
    const EthernetPort& port =
        truth_.port(truth_.devices[pair.a.device].bridges(truth_.port(pair.a)) ? pair.a : pair.b);
    for (const std::uint16_t vlan : link.vlans) {
      if (!snmp::carries(port, VlanId{vlan}))
        score_.wrong_vlans.push_back(fmt::format("{} in VLAN {}", text, vlan));
    }
  }

  void count(std::span<const EthernetPortRef> members) {
    if (members.size() < 2) return;
    const auto is_switch = [&](EthernetPortRef port) { return !truth_.devices[port.device].is_host(); };
    const auto first_switch = std::ranges::find_if(members, is_switch);
    const EthernetPortRef anchor = first_switch == members.end() ? members.front() : *first_switch;
    std::map<std::uint32_t, std::vector<EthernetPortRef>> parts;
    std::set<std::uint32_t> switch_parts;
    for (const EthernetPortRef member : members) {
      parts[part(member)].push_back(member);
      if (is_switch(member)) switch_parts.insert(part(member));
    }
    const std::size_t switches = std::ranges::count_if(members, is_switch);
    score_.expected += members.size() - 1;
    score_.found += members.size() - parts.size();
    score_.switch_links_expected += std::max<std::size_t>(switches, 1) - 1;
    score_.switch_links_found += switches - switch_parts.size();
    parts.erase(part(anchor));
    const auto is_doubted = [&](EthernetPortRef port) { return doubted_.contains(port); };
    for (const auto& [number, ports] : parts) {
      const bool declared = is_doubted(anchor) || std::ranges::any_of(ports, is_doubted);
      (declared ? score_.undecided : score_.missing)
          .push_back(fmt::format("{} - {}", name(anchor), name(ports.front())));
      (declared ? score_.undecided_ports : score_.missing_ports).push_back(ports.front());
    }
  }

  const EthernetNetwork& truth_;
  const std::set<std::string>& polled_;
  const Topology& found_;
  TrueEnds ends_;
  EthernetSegments segments_;
  EthernetSegments reach_;  // through switches that were not polled, too
  IdVector<EthernetDeviceId, std::uint32_t> first_port_;
  DisjointSets joined_{0};
  std::vector<std::pair<std::string, std::vector<EthernetLink>>> aggregate_links_;
  std::vector<EthernetLink> bmc_links_;
  std::set<EthernetPortRef> doubted_;
  Score score_;
};

}  // namespace

double Score::precision() const { return share(reported - wrong.size(), reported); }
double Score::recall() const { return share(found, expected); }
double Score::switch_recall() const { return share(switch_links_found, switch_links_expected); }

Score score(const EthernetNetwork& truth, const std::set<std::string>& polled, const Topology& found) {
  return Scorer(truth, polled, found).finish();
}

std::vector<Figure> figures_of(const Score& score) {
  return {
      {"missing", score.missing.size(), "Links that were not found, and not reported as undecided"},
      {"wrong", score.wrong.size(), "Reported links that do not exist"},
      {"undecided", score.undecided.size(), "Links that were not found, and that discovery is unsure of"},
      {"precision", score.precision(), "Right links over reported ones"},
      {"recall", score.recall(), "Found links over true ones"},
      {"switch_recall", score.switch_recall(), "The recall of cables between managed switches"},
      {"expected", score.expected, "True links"},
      {"found", score.found, "True links that were found"},
      {"links", score.reported, "Links reported"},
      {"unpaired", score.unpaired, "Cables of aggregates whose members could not be paired"},
      {"duplicates", score.duplicates, "Right links that repeat another"},
      {"wrong_vlans", score.wrong_vlans.size(), "Hosts reported in a VLAN that their port does not carry"},
      {"separate_bmcs", score.separate_bmcs, "BMCs placed as stations of their own"},
      {"faults", score.faults(), "The sum of the five that must be 0"}};
}

}  // namespace weft::eth
