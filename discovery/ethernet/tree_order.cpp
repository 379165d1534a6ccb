// Repeats three deductions until none adds anything. Each holds whatever rows are missing.
//   Facing. Two switches face each other by ports x and y only if every address that both know lies behind
//     x or behind y: the simple connection theorem of Lowekamp, O'Hallaron and Gross (SIGCOMM 2001).
//   Order. Two switches with one address below both lie on one path from the root, and the upper one has all
//     that is below the lower one on a single port.
//   Closure. What is below a switch is below its ancestors, whether they learned it or not.
// Only switches that share an address are compared, so the work grows with the tables times the depth.
#include "discovery/ethernet/tree_order.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace weft::eth {

TreeOrder::TreeOrder(const TreeProblem& problem, Address root, const std::set<Address>& left_out)
    : root_(root), switches_(problem.switches.size()) {
  for (Address bridge = 0; bridge < switches_.size(); ++bridge) {
    switches_[bridge].table[bridge] = own_address;
    for (const auto& [address, port] : problem.switches[bridge].learned) {
      if (address != bridge && !left_out.contains(address)) record(bridge, address, port);
    }
  }
  for (const std::vector<SwitchPort>& segment : problem.known_segments) {
    for (const SwitchPort near : segment) {
      for (const SwitchPort far : segment) {
        if (near.bridge != far.bridge) record(near.bridge, far.bridge, near.port);
      }
    }
  }
  switches_[root].up = no_way_up;
  while (std::exchange(changed_, false) && contradictions_.empty()) {
    orient_by_known_segments(problem);
    index_down_ports();
    for (Address bridge = 0; bridge < switches_.size(); ++bridge) orient(bridge);
    index_down_ports();
    tried_.clear();
    std::vector<Address> shared;
    for (const auto& entry : above_) shared.push_back(entry.first);
    std::sort(shared.begin(), shared.end());
    for (const Address address : shared) {
      const std::vector<SwitchPort>& ports = above_[address];
      for (std::size_t i = 0; i < ports.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) order(address, ports[j], ports[i]);
      }
    }
    for (const Switch& lower : switches_) {
      for (const auto& [address, port] : lower.table) {
        if (!lower.is_below(port)) continue;
        for (const SwitchPort upper : lower.ancestors) record(upper.bridge, address, upper.port);
      }
    }
  }
}

void TreeOrder::record(Address bridge, Address address, std::uint32_t port) {
  const auto [entry, fresh] = switches_[bridge].table.emplace(address, port);
  changed_ = changed_ || fresh;
  if (entry->second != port) contradictions_.insert(address);
}

void TreeOrder::index_down_ports() {
  for (auto& entry : above_) entry.second.clear();
  for (Address bridge = 0; bridge < switches_.size(); ++bridge) {
    for (const auto& [address, port] : switches_[bridge].table) {
      if (switches_[bridge].is_below(port)) above_[address].push_back({bridge, port});
    }
  }
}

void TreeOrder::orient_by_known_segments(const TreeProblem& problem) {
  for (bool more = true; std::exchange(more, false);) {
    for (const std::vector<SwitchPort>& segment : problem.known_segments) {
      const auto leads_down = [&](SwitchPort at) { return switches_[at.bridge].is_below(at.port); };
      if (std::ranges::none_of(segment, leads_down)) continue;
      for (const SwitchPort at : segment) {
        if (switches_[at.bridge].oriented()) continue;
        switches_[at.bridge].up = at.port;
        more = changed_ = true;
      }
    }
  }
}

std::uint32_t TreeOrder::side(Address bridge, Address address) const {
  const Switch& self = switches_[bridge];
  if (const auto found = self.table.find(address); found != self.table.end()) return found->second;
  for (const SwitchPort upper : self.ancestors) {
    const auto& table = switches_[upper.bridge].table;
    if (const auto found = table.find(address); found != table.end() && found->second != upper.port)
      return self.up;
  }
  return any_port;
}

/// The first shared address lies behind the near port or the far one, and each case fixes at most one other
/// port.
std::vector<Facing> TreeOrder::facings(Address near, Address far) const {
  std::vector<Facing> cases{{any_port, any_port}};
  for (const auto& [address, far_port] : switches_[far].table) {
    const std::uint32_t near_port = side(near, address);
    if (near_port == any_port) continue;
    if (cases.front().near == any_port && cases.front().far == any_port)
      cases = {{near_port, any_port}, {any_port, far_port}};
    for (Facing& way : cases) {
      if (way.near == near_port || way.far == far_port) continue;
      if (way.near == any_port) {
        way.near = near_port;
      } else {
        way.far = way.far == any_port ? far_port : own_address;
      }
    }
    std::erase_if(cases, [](Facing way) { return way.near == own_address || way.far == own_address; });
    if (cases.empty()) break;
  }
  return cases;
}

std::vector<Facing> TreeOrder::ways_below(Address near, Address far) const {
  const std::uint32_t up = switches_[far].up;
  std::vector<Facing> ways = far == root_ ? std::vector<Facing>() : facings(near, far);
  for (Facing& way : ways) way.far = way.far == any_port ? up : way.far;
  std::erase_if(
      ways, [&](Facing way) { return way.near == switches_[near].up || (up != any_port && way.far != up); });
  return ways;
}

void TreeOrder::orient(Address bridge) {
  Switch& self = switches_[bridge];
  if (self.oriented()) return;
  std::set<Address> others{root_};
  for (const auto& entry : self.table) {
    const auto found = above_.find(entry.first);
    for (std::size_t i = 0; found != above_.end() && i < found->second.size(); ++i)
      others.insert(found->second[i].bridge);
  }
  for (const Address other : others) {
    if (!switches_[other].oriented() || other == bridge) continue;
    const std::vector<Facing> ways = facings(other, bridge);
    const auto leads_down = [&](Facing way) {
      return other == root_ || (way.near != any_port && way.near != switches_[other].up);
    };
    if (ways.empty()) return blame(other, bridge);
    if (!std::ranges::all_of(ways, leads_down)) continue;
    if (ways.front().near != any_port && ways.front().near == ways.back().near)
      record(other, bridge, ways.front().near);
    if (ways.front().far != any_port && ways.front().far == ways.back().far) {
      self.up = ways.front().far;
      changed_ = true;
      return;
    }
  }
}

bool TreeOrder::has_ancestor(Address bridge, Address ancestor) const {
  return std::ranges::any_of(switches_[bridge].ancestors,
                             [&](SwitchPort at) { return at.bridge == ancestor; });
}

bool TreeOrder::can_be_above(SwitchPort upper, Address lower) const {
  if (upper.port == own_address || lower == root_) return false;
  const auto& high = switches_[upper.bridge].table;
  const auto& low = switches_[lower].table;
  const auto& smaller = high.size() < low.size() ? high : low;
  return std::ranges::none_of(smaller, [&](const auto& entry) {
    const auto above = high.find(entry.first);
    const auto below = low.find(entry.first);
    return above != high.end() && below != low.end() && switches_[lower].is_below(below->second) &&
           above->second != upper.port;
  });
}

void TreeOrder::order(Address shared, SwitchPort a, SwitchPort b) {
  if (has_ancestor(a.bridge, b.bridge) || has_ancestor(b.bridge, a.bridge)) return;
  if (!tried_.emplace(a.bridge, b.bridge).second) return;
  const bool a_above = can_be_above(a, b.bridge);
  const bool b_above = can_be_above(b, a.bridge);
  if (a_above != b_above) {
    switches_[a_above ? b.bridge : a.bridge].ancestors.push_back(a_above ? a : b);
    changed_ = true;
  } else if (!a_above) {
    blame(shared, a, b);
  }
}

/// The two switches cannot face each other by any ports. Takes the pair of ports that explains the most
/// addresses, and marks the other addresses as contradictory.
void TreeOrder::blame(Address near, Address far) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Address>> shared;
  for (const auto& [address, far_port] : switches_[far].table) {
    if (side(near, address) != any_port) shared[{side(near, address), far_port}].push_back(address);
  }
  std::set<std::uint32_t> near_ports{any_port};
  std::set<std::uint32_t> far_ports{any_port};
  for (const auto& entry : shared) {
    if (entry.first.first != own_address) near_ports.insert(entry.first.first);
    if (entry.first.second != own_address) far_ports.insert(entry.first.second);
  }
  std::pair<std::size_t, std::vector<Address>> best{SIZE_MAX, {}};
  for (const std::uint32_t x : near_ports) {
    for (const std::uint32_t y : far_ports) {
      std::pair<std::size_t, std::vector<Address>> left;
      for (const auto& [ports, addresses] : shared) {
        if (ports.first == x || ports.second == y) continue;
        left.second.insert(left.second.end(), addresses.begin(), addresses.end());
        // Switches move less than stations do.
        for (const Address address : addresses) left.first += address < switches_.size() ? 2 : 1;
        if (left.first >= best.first) break;
      }
      if (left.first < best.first) best = std::move(left);
    }
  }
  contradictions_.insert(best.second.begin(), best.second.end());
}

/// Neither switch can be above the other. Either they should not share an address, or a few others are
/// misplaced.
void TreeOrder::blame(Address shared, SwitchPort a, SwitchPort b) {
  std::vector<Address> common;
  std::vector<Address> against_a;
  std::vector<Address> against_b;
  for (const auto& [address, a_port] : switches_[a.bridge].table) {
    const auto found = switches_[b.bridge].table.find(address);
    if (found == switches_[b.bridge].table.end()) continue;
    const bool below_a = switches_[a.bridge].is_below(a_port);
    const bool below_b = switches_[b.bridge].is_below(found->second);
    if (below_a && below_b) common.push_back(address);
    if (below_b && a_port != a.port) against_a.push_back(address);
    if (below_a && found->second != b.port) against_b.push_back(address);
  }
  const std::vector<Address>* fewest = &common;
  if (b.bridge != root_ && a.port != own_address && against_a.size() < fewest->size()) fewest = &against_a;
  if (a.bridge != root_ && b.port != own_address && against_b.size() < fewest->size()) fewest = &against_b;
  contradictions_.insert(fewest->begin(), fewest->end());
  if (fewest->empty() || fewest->size() > 2) contradictions_.insert(shared);
}

}  // namespace weft::eth
