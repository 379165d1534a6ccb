// Where a routing comes from: an engine, or anyone's files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "routing/change_over.hpp"
#include "routing/engine.hpp"
#include "routing/formats/qos_options.hpp"
#include "routing/formats/table_readers.hpp"
#include "routing/repair/origin.hpp"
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
  std::string forwarding;  // the name of a mode; empty for that of the engine or the tables
};

struct TablesRequest {
  std::string path;           // a file or a folder
  std::string path_levels;    // in place of any that the folder has
  std::string multicast;      // likewise
  std::string compute_nodes;  // a file of GUIDs
  std::string port_groups;    // in place of any that the folder has
};

/// At most one of the two names a file.
struct SiteLanesRequest {
  std::string sl2vl;  // SL-to-VL tables
  std::string qos;    // OpenSM's options
};

/// What a site's own files say about VLs.
struct SiteLanes {
  std::string file;  // empty if there is none
  std::optional<LaneMap> tables;
  std::optional<dumps::QosOptions> qos;
};

struct SourcedRouting;

struct RoutingRequest {
  TablesRequest tables;  // without a path, the engine routes
  std::string engine{default_engine};
  EngineRequest routing;
  SiteLanesRequest site;
  std::string from;         // the tables that the switches hold now; without `tables`, they are repaired
  std::string change_over;  // the order of the change to `tables`, in place of any that their folder has
  /// Stands in the place of all the above but the way of forwarding.
  std::shared_ptr<const SourcedRouting> at_hand;
};

struct RoutingOrigin {
  std::string name;                        // the engine's, or the path of the tables
  std::optional<double> route_seconds;     // for an engine
  bool promises_deadlock_freedom = false;  // the same
  bool assumes_one_lane = false;           // tables that came without path SLs
  std::vector<std::string> files;          // those that were read
  std::vector<dumps::DamagedTable> damaged;
  RouteCount unknown_levels;  // routes that had no path record, and are given SL 0
  std::string from;           // the path of the tables that it replaces
  bool is_repair = false;     // of those tables
};

/// How the switches get from an earlier routing to a new one.
struct RoutingChange {
  Routing before;
  ChangeOver order;
};

struct SourcedRouting : RoutingOrigin {
  Routing routing;
  std::optional<dumps::QosOptions> qos;  // the site's, for their arbitration tables
  std::vector<Guid> compute_nodes;       // if there are any, it is also judged among these alone
  std::optional<RoutingChange> change;
  std::vector<OriginEntry> displaced;  // by repairs
};

/// Says that a step has begun, on fabrics where it takes a while.
void announce(const Fabric& fabric, std::string_view step);

SiteLanes read_site_lanes(const Fabric& fabric, const SiteLanesRequest& request);
/// Reads the request's files, and keeps the budget within the site's.
EngineOptions engine_options(const Fabric& fabric, const EngineRequest& request, const SiteLanes& site);
SourcedRouting run_engine(const Fabric& fabric, const Engine& engine, const EngineOptions& options,
                          const SiteLanes& site);
/// Throws InputError if `forwarding` needs port groups, and the files have none.
SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request, const SiteLanes& site,
                            std::optional<ForwardingMode> forwarding = {});
/// For tables that are compared with engines: they have the same compute nodes and forwarding.
SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request, const SiteLanes& site,
                            const EngineOptions& beside);
SourcedRouting read_or_route(const Fabric& fabric, const RoutingRequest& request);
/// Nothing for an empty path.
std::optional<ChannelOrder> read_certificate(const Fabric& fabric, const std::string& path);

}  // namespace weft::analysis
