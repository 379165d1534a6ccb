// What a site's own files say about lanes, and how that bears on a routing's SL-to-VL tables.
#pragma once

#include <optional>
#include <string>

#include "routing/formats/qos_options.hpp"

namespace weft::analysis {

/// At most one of the two names a file.
struct SiteLanesRequest {
  std::string sl2vl;  // SL-to-VL tables
  std::string qos;    // OpenSM's options
};

struct SiteLanes {
  std::string file;  // empty if there is none
  std::optional<LaneMap> tables;
  std::optional<dumps::QosOptions> qos;

  /// Changes `lanes` to what would be programmed. The site's tables replace them, and so does qos_sl2vl
  /// unless they are an engine's: OpenSM lets an engine overrule that option, and only folds the result by
  /// max_op_vls.
  void apply(const Fabric& fabric, LaneMap& lanes, bool by_engine) const;
};

SiteLanes read_site_lanes(const Fabric& fabric, const SiteLanesRequest& request);

}  // namespace weft::analysis
