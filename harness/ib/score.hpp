// Scores InfiniBand discovery against what the emulated subnet really held while it ran.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "discovery/ib/discovery.hpp"
#include "sim/ib/subnet.hpp"

namespace weft::ib {

/// Each entry names one node or cable.
struct Score {
  std::vector<std::string> missing;    // there, not found, and not behind any gap
  std::vector<std::string> wrong;      // reported, but never there as reported
  std::vector<std::string> undecided;  // there, not found, and behind a gap that discovery reported
  std::size_t cut_off = 0;             // not found, and out of reach for some time through a link fault

  bool passed() const { return missing.empty() && wrong.empty(); }
};

/// Watches a subnet from its construction on.
class Truth {
 public:
  Truth(Subnet& subnet, PortRef origin);
  Score score(const Discovery& found) const;

  struct LinkHistory {
    std::vector<LinkRate> rates;
    bool steady = false;  // up all the time
  };
  using Links = std::map<std::pair<PortRef, PortRef>, LinkHistory>;

 private:
  const Subnet& subnet_;
  PortRef origin_;
  IdVector<NodeId, Node> nodes_at_start_;
  std::shared_ptr<Links> links_ = std::make_shared<Links>();
};

}  // namespace weft::ib
