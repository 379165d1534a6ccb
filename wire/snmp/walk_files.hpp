// Recorded walks: snmprec files and the output of net-snmp's snmpwalk.
#pragma once

#include "support/output_folder.hpp"
#include "support/text_input.hpp"
#include "wire/snmp/mib.hpp"

namespace weft::snmp {

/// Recognises the format by content. Throws InputError for a line that cannot be read; nothing if the text
/// has no value in either format.
std::optional<Mib> parse_walk(const TextFile& file);
Mib parse_snmprec(const TextFile& file);
Mib parse_snmpwalk(const TextFile& file);

/// Reads one file, or each file of a folder and its subfolders, in the order of their labels. NAME@VLAN.EXT
/// is a context of NAME.EXT. Other files get a warning. Throws InputError if there is no walk.
std::vector<Walk> read_walks(const std::string& path);

std::string snmprec_text(const Mib& mib);

/// Writes walks as LABEL.snmprec and LABEL@VLAN.snmprec: all of them or none, as some would pass for a
/// smaller network.
class WalkFolder {
 public:
  /// Makes the folder if need be.
  explicit WalkFolder(std::string path);

  void add(const Walk& walk);
  void commit() { files_.commit(); }

 private:
  std::string path_;
  OutputSet files_;
};

}  // namespace weft::snmp
