// Stages that can test a site's own network against a file of expected links.
#pragma once

#include "harness/scenario.hpp"

namespace weft::eth {
struct RecordedCheck;
}

namespace weft::harness {

inline const std::vector<std::string_view> keys_of_every_stage{"stage", "name", "seed", "expect", "fails"};

class SiteStage : public Stage {
 public:
  // Each holds once the fields have been read from `entry`.

  virtual bool needs_fabric() const { return true; }
  /// Nothing unless the stage has expected links.
  virtual std::optional<LinkRecorder> recorder(const JsonValue& entry) const = 0;
};

/// Nothing unless the entry of "stages" reads walks.
std::optional<eth::RecordedCheck> recorded_check_of(const JsonValue& entry);

/// Replaces each file of expected links with what its stage finds now: all of the files, or none. Throws
/// InputError if no stage has one, or if two stages that share a file find different links.
std::vector<UpdatedLinks> update_links(const std::vector<Scenario>& scenarios);

}  // namespace weft::harness
