// Judging a routing, Weft's own or anyone's. It reads and writes no file.
#pragma once

#include "analysis/routing_source.hpp"
#include "routing/verify/change_over_verdict.hpp"

namespace weft::analysis {

struct JudgeRequest {
  std::uint64_t seed = 1;
  unsigned bisections = 1000;
};

/// What `check` takes into account.
struct CheckScope {
  bool hosts_only = false;  // routes from or to anything but a host may fail or deadlock
  bool own_sl = false;      // each route keeps its own SL, so no connection takes that of its reverse route
  bool sl0 = false;         // some applications send on SL 0, so that verdict must hold as well

  /// The verdict that decides for the applications that ask for path records.
  LevelUse use() const { return own_sl ? LevelUse::Own : LevelUse::Connections; }
  SafeRoutes routes() const { return hosts_only ? SafeRoutes::Hosts : SafeRoutes::All; }
};

struct CheckRequest {
  RoutingRequest source;  // of tables
  JudgeRequest judging;
  CheckScope scope;
  std::string certificate;
};

/// Of the entries for host LIDs.
struct GroupUse {
  std::uint64_t entries = 0;    // that offer more than one port
  double mean_ports = 0;        // that those offer
  std::size_t most_groups = 0;  // on one switch
};

struct CheckedRouting : RoutingOrigin {
  Verdict verdict;
  double verify_seconds = 0;
  std::vector<VirtualLane> starved_lanes;        // in use, but never served under the QoS options
  std::vector<std::string> written;              // files and folders
  std::optional<ChangeOverVerdict> change_over;  // if it replaces other tables
  /// The old or the new tables have port groups, which must be off during the change-over.
  bool changes_groups = false;
  GroupUse groups;

  bool broke_promise() const { return promises_deadlock_freedom && !verdict.deadlock_free(); }
  bool has_unsafe_change() const { return change_over && !change_over->safe(); }
  bool passed(CheckScope scope = {}) const;
};

/// `scope` applies to the change-over, if there is one.
CheckedRouting judge(const Fabric& fabric, const SourcedRouting& routing, const JudgeRequest& request,
                     std::optional<ChannelOrder> certificate = {}, CheckScope scope = {});

}  // namespace weft::analysis
