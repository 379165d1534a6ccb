// Judging a routing, Weft's own or anyone's: what `route`, `check`, `compare` and `trace` have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/site_lanes.hpp"
#include "routing/engine.hpp"
#include "routing/formats/table_readers.hpp"
#include "routing/unknown_levels.hpp"
#include "routing/verify/verify.hpp"

namespace weft::analysis {

/// In every request, an empty path means that there is no such file.
struct EngineRequest {
  EngineOptions options;
  // Files of GUIDs, for the options of the same names.
  std::string compute_nodes;
  std::string io_nodes;
  std::string root_switches;
};

struct TablesRequest {
  std::string path;           // a file or a folder
  std::string path_levels;    // in place of any that the folder has
  std::string multicast;      // likewise
  std::string compute_nodes;  // a file of GUIDs
};

struct JudgeRequest {
  std::uint64_t seed = 1;
  unsigned bisections = 1000;
  SiteLanesRequest site;  // applied when the routing is made or read
  std::string certificate;
  std::string write_certificate;
};

/// A routing and where it came from.
struct SourcedRouting {
  std::string name;  // the engine's, or the path of the tables
  Routing routing;
  std::optional<double> route_seconds;   // for an engine
  bool assumes_one_lane = false;         // tables that came without path levels
  std::optional<dumps::QosOptions> qos;  // the site's, for their arbitration tables
  std::vector<std::string> files;        // those that were read
  std::vector<dumps::DamagedTable> damaged;
  RouteCount unknown_levels;        // routes that had no path record, and are given SL 0
  std::vector<Guid> compute_nodes;  // if there are any, it is also judged among these alone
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

struct CheckedRouting {
  std::string name;
  std::optional<double> route_seconds;
  double verify_seconds = 0;
  bool assumes_one_lane = false;
  std::vector<std::string> files;
  std::vector<dumps::DamagedTable> damaged;
  RouteCount unknown_levels;
  Verdict verdict;
  std::vector<VirtualLane> starved_lanes;  // in use, but never served under the QoS options
  std::vector<std::string> written;        // files and folders
  bool broken_promise = false;  // set by `route_and_judge`: the engine promised `deadlock_free` in vain

  bool passed(CheckScope scope = {}) const;
};

/// Reads the request's files, and keeps the budget within the site's.
EngineOptions engine_options(const Fabric& fabric, const EngineRequest& request, const SiteLanes& site);
SourcedRouting run_engine(const Fabric& fabric, const Engine& engine, const EngineOptions& options,
                          const SiteLanes& site);
SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request, const SiteLanes& site);
/// For tables that are set beside engines, and so have their compute nodes.
SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request, const SiteLanes& site,
                            const EngineOptions& beside);
/// The tables if they have a path, else what the engine makes.
SourcedRouting read_or_route(const Fabric& fabric, const TablesRequest& tables, const std::string& engine,
                             const EngineRequest& request, const SiteLanesRequest& site_request);

CheckedRouting judge(const Fabric& fabric, const SourcedRouting& routing, const JudgeRequest& request);

/// Routes, judges and, unless `out` is empty or the engine has broken its promise, writes the tables there.
CheckedRouting route_and_judge(const Fabric& fabric, const Engine& engine,
                               const EngineRequest& engine_request, const JudgeRequest& request,
                               const std::string& out);

}  // namespace weft::analysis
