// Judging a routing, Weft's own or anyone's: what `route`, `check`, `compare` and `trace` have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/engine.hpp"
#include "routing/formats/table_readers.hpp"
#include "routing/verify/verify.hpp"

namespace weft {

/// In every request, an empty path means that there is no such file.
struct EngineRequest {
  EngineOptions options;
  // Files of GUIDs, for the options of the same names.
  std::string compute_nodes;
  std::string io_nodes;
  std::string root_switches;
};

struct TablesRequest {
  std::string path;         // a file or a folder
  std::string path_levels;  // in place of any that the folder has
};

struct JudgeRequest {
  std::uint64_t seed = 1;
  unsigned bisections = 1000;
  std::string sl2vl;  // SL-to-VL tables; at most one of this and `qos`
  std::string qos;    // OpenSM's options
  std::string certificate;
  std::string write_certificate;
};

/// A routing and where it came from.
struct SourcedRouting {
  std::string name;  // the engine's, or the path of the tables
  Routing routing;
  std::optional<double> route_seconds;  // for an engine
  bool assumes_one_lane = false;        // tables that came without path levels
  std::string sl2vl;                    // SL-to-VL tables that came with them
  std::vector<std::string> files;       // those that were read
  std::vector<DamagedTable> damaged;
};

struct Judgement {
  std::string name;
  std::optional<double> route_seconds;
  double verify_seconds = 0;
  bool assumes_one_lane = false;
  std::vector<std::string> files;
  std::vector<DamagedTable> damaged;
  Verdict verdict;
  std::vector<VirtualLane> starved_lanes;  // in use, but never served under the QoS options
  std::vector<std::string> written;        // files and folders

  /// With `hosts_only`, routes from or to anything but a host may fail or make a credit loop.
  bool passed(bool hosts_only = false) const;
};

/// Reads the request's files.
EngineOptions engine_options(const Fabric& fabric, const EngineRequest& request);
SourcedRouting run_engine(const Fabric& fabric, const Engine& engine, const EngineOptions& options);
SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request);
/// The tables if they have a path, else what the engine makes.
SourcedRouting read_or_route(const Fabric& fabric, const TablesRequest& tables, const std::string& engine,
                             const EngineRequest& request);

/// The mapping that the request names, else the one that came with the routing, else the default.
LaneMap requested_lane_map(const Fabric& fabric, const SourcedRouting& routing, const JudgeRequest& request);

Judgement judge(const Fabric& fabric, const SourcedRouting& routing, const JudgeRequest& request);

/// Routes, judges and, unless `out` is empty, writes the tables there.
Judgement route_and_judge(const Fabric& fabric, const Engine& engine, const EngineRequest& engine_request,
                          const JudgeRequest& request, const std::string& out);

}  // namespace weft
