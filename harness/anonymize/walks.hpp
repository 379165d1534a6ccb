// Walks that can be shared. Only the columns in treatments.def are kept, each in the way that is stated
// there, and a value or an index that is not of the stated form is left out too.
#pragma once

#include "harness/ethernet/score.hpp"
#include "wire/snmp/tables.hpp"

namespace weft::harness {

class WalkPseudonyms;

struct AnonymizedWalks {
  std::vector<snmp::Walk> walks;
  std::vector<eth::Link> links;  // the expected ones, under the same pseudonyms
  std::size_t values_kept = 0;
  std::size_t values_left_out = 0;
  /// The links that the built-in rules find in these walks, against those that they find in the real ones.
  eth::Score self_check;
};

bool has_treatment(snmp::Column column);

/// Uses and extends `pseudonyms`.
AnonymizedWalks anonymize_walks(std::span<const snmp::Walk> walks, std::span<const eth::Link> links,
                                WalkPseudonyms& pseudonyms);

/// Whether the path is a walk, or a folder with one.
bool holds_walks(const std::string& path);

struct WalkFiles {
  std::string folder;
  // Each may be empty.
  std::string map;
  std::string links;
  std::string links_output;
};

/// Throws InputError if the folder holds files other than those of an earlier run on these walks, as they
/// might be shared with it.
AnonymizedWalks write_anonymized_walks(const std::string& source, const WalkFiles& files);

}  // namespace weft::harness
