// The first half of tree inference: which way is up for each switch, and which switches lie below which
// ports.
#pragma once

#include <set>
#include <unordered_map>

#include "discovery/ethernet/tree_inference.hpp"

namespace weft::eth {

/// Port numbers with a special meaning.
constexpr std::uint32_t own_address = UINT32_MAX;
constexpr std::uint32_t any_port = UINT32_MAX - 1;
constexpr std::uint32_t no_way_up = UINT32_MAX - 2;

/// A pair of ports by which two switches may face each other; either may be `any_port`.
struct Facing {
  std::uint32_t near;
  std::uint32_t far;
};

class TreeOrder {
 public:
  TreeOrder(const TreeProblem& problem, Address root, const std::set<Address>& left_out);

  struct Switch {
    std::unordered_map<Address, std::uint32_t> table;  // with all that is known to lie below
    std::uint32_t up = any_port;
    std::vector<SwitchPort> ancestors;

    bool oriented() const { return up != any_port; }
    bool is_below(std::uint32_t port) const { return port == own_address || (oriented() && port != up); }
  };

  const std::vector<Switch>& switches() const { return switches_; }
  /// Addresses whose sightings fit no tree.
  const std::set<Address>& contradictions() const { return contradictions_; }

  /// The port of `bridge` towards the address, or `any_port`.
  std::uint32_t side(Address bridge, Address address) const;
  /// All the ways in which `far` can lie behind a port of `near` that does not lead up.
  std::vector<Facing> ways_below(Address near, Address far) const;

 private:
  std::vector<Facing> facings(Address near, Address far) const;
  bool can_be_above(SwitchPort upper, Address lower) const;
  bool has_ancestor(Address bridge, Address ancestor) const;
  void record(Address bridge, Address address, std::uint32_t port);
  void orient_by_known_segments(const TreeProblem& problem);
  void orient(Address bridge);
  void order(Address shared, SwitchPort a, SwitchPort b);
  void blame(Address near, Address far);
  void blame(Address shared, SwitchPort a, SwitchPort b);
  void index_down_ports();

  Address root_;
  std::vector<Switch> switches_;
  std::unordered_map<Address, std::vector<SwitchPort>> above_;  // the ports that have each address below them
  std::set<std::pair<Address, Address>> tried_;
  std::set<Address> contradictions_;
  bool changed_ = true;
};

}  // namespace weft::eth
