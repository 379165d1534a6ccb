// One thing that is wrong with a fabric, how to mend it, and what that gains.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::diagnosis {

/// In the order in which findings of equal gain are listed.
enum class Kind : std::uint8_t {
#define WEFT_FINDING(enumerator, ...) enumerator,
#include "analysis/diagnosis/kinds.def"
#undef WEFT_FINDING
};

struct KindInfo {
  Kind kind;
  std::string_view name;
  bool stops_traffic;  // it ranks above any gain
  std::string_view summary;
};

std::span<const KindInfo> kinds();
inline const KindInfo& info_of(Kind kind) { return kinds()[raw(kind)]; }

/// A cable that is replaced is in both lists.
struct Mend {
  std::vector<CableId> removed;
  std::vector<Cable> added;

  bool empty() const { return removed.empty() && added.empty(); }
  void append(const Mend& other);
};

/// Nodes keep their numbers.
Fabric mended(const Fabric& fabric, const Mend& mend);

struct Change {
  double before = 0;
  double after = 0;
};

/// Loads are weighted by link rate where rates differ.
struct Gain {
  Change peak_load;
  Change local_peak_load;    // on the cables of the switches that the mend touches
  std::size_t hosts = 0;     // affected
  Change host_gbps;          // the mean for one of them
  bool from_outage = false;  // `before` is with the cable out of service

  double total_gbps() const { return static_cast<double>(hosts) * (host_gbps.after - host_gbps.before); }
};

struct Finding {
  Kind kind{};
  std::string text;             // sentences
  std::vector<NodeId> nodes;    // the one to look at comes first
  std::vector<CableId> cables;  // that are at fault
  Mend mend;
  bool sets_peak_load = false;  // it lies on the cut that bounds the peak load
  std::optional<Gain> gain;
};

using Findings = std::vector<Finding>;

}  // namespace weft::diagnosis
