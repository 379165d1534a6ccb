// Where switches and stations lie in a tree, from forwarding tables that may lack any of their rows.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

namespace weft::eth {

/// Numbers below the count of switches stand for those switches, and the rest for stations.
using Address = std::uint32_t;

struct SwitchPort {
  Address bridge = 0;
  std::uint32_t port = 0;
  // NOLINTBEGIN(*-nullptr)
  bool operator==(const SwitchPort&) const = default;
  friend std::strong_ordering operator<=>(const SwitchPort&, const SwitchPort&) = default;
};  // NOLINTEND(*-nullptr)

struct TreeProblem {
  struct Switch {
    std::vector<std::pair<Address, std::uint32_t>> learned;  // each address once, with its port
    unsigned live_ports = 2;
  };
  std::vector<Switch> switches;
  std::vector<std::vector<SwitchPort>> known_segments;  // forwarding ports that are known to hear each other
};

struct TreeSolution {
  /// What lies behind one port with no known switch in between.
  struct Branch {
    SwitchPort at;
    std::vector<SwitchPort> switches;
    std::vector<Address> stations;
  };
  /// Something lies behind a port, but a switch may be in between, or the switch's own port is not known.
  struct Doubt {
    Address subject;
    SwitchPort behind;
    std::optional<Address> between;
  };

  std::vector<Branch> branches;
  std::vector<Doubt> doubts;
  std::vector<Address> contradictory;  // left out, since no tree has them where the tables do
};

/// Every branch holds in all trees that fit the tables. Nothing if they fit no tree, even without a few
/// addresses.
std::optional<TreeSolution> solve_tree(const TreeProblem& problem);

}  // namespace weft::eth
