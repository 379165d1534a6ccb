#pragma once

#include <map>
#include <string>

#include "topologies/fabric.hpp"

namespace weft::formats {

/// The pseudonym of each real value. This map undoes the anonymizing, so it must not leave the site.
struct Pseudonyms {
  std::map<Guid, Guid> guids;
  std::map<std::string, std::string> hosts;
  std::map<std::string, std::string> cards;
  std::map<std::string, std::string> switches;
};

/// Replaces every name and GUID, using and extending `pseudonyms`; equal values stay equal. Cables, rates,
/// LIDs, device ids and the order of new GUIDs stay. The management Ethernet is replaced by a generated one,
/// and the racks and parts of a plan are left out.
Fabric anonymize(const Fabric& fabric, Pseudonyms& pseudonyms);

/// Writes the anonymized fabric to `path` and returns it. Unless `map_path` is empty, the pseudonyms are read
/// from there if the file exists, and written back, readable only by its owner. Both files are written, or
/// neither.
Fabric write_anonymized(const Fabric& fabric, std::string_view format, const std::string& path,
                        const std::string& map_path);

}  // namespace weft::formats
