// InfiniBand discovery: its result, and the two methods that need only a transport.
#pragma once

#include <string_view>
#include <vector>

#include "discovery/ib/requester.hpp"
#include "topologies/fabric.hpp"

namespace weft::ib {

enum class GapCause : std::uint8_t { NoAnswer, Changed, DuplicateGuid, TooFar, BehindAdapter, NoRecord };

/// A port whose link is up, but whose other end discovery could not establish.
struct Gap {
  PortRef port;
  GapCause cause{};
  bool operator==(const Gap&) const = default;
};

/// A word for programs, such as "no_answer", and a phrase for people.
std::string_view to_string(GapCause cause);
std::string_view explain(GapCause cause);

struct Discovery {
  Fabric fabric;  // its nodes are in GUID order
  std::vector<Gap> gaps;
  std::size_t lids_made_up = 0;  // ports that had no valid LID of their own
  RequestCounts requests;
};

// Each only reads, and throws JobFailure if it cannot begin.

/// Walks the fabric by directed routes. It needs no subnet manager, unless a node is over 63 hops away.
Discovery discover_by_sweep(Transport& transport, const RequestOptions& options = {});

/// Reads the subnet administrator's Node, PortInfo, SwitchInfo and Link records.
Discovery discover_by_administrator(Transport& transport, const RequestOptions& options = {});

}  // namespace weft::ib
