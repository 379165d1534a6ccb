#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/text_input.hpp"
#include "topologies/fabric.hpp"

namespace weft::formats {

struct ReadOptions {
  /// Take a capture that is cut off or edited: warn, and leave out the cables to nodes that it lacks.
  bool partial = false;
  std::optional<unsigned> hosts;    // on each switch of a graph; see `draft_of`
  bool keep_unknown_rates = false;  // in a hand-written file too
};

struct FabricFormat {
  std::string_view name;
  /// Whether a line shows a file to be of this format. The first line that any format claims decides.
  bool (*claims)(std::string_view line);
  /// Keeps the LIDs that the file has, valid or not.
  FabricDraft (*read)(TextFile file, const ReadOptions& options);
  /// Null for a format that is only read.
  std::string (*write)(const Fabric& fabric);
};

std::span<const FabricFormat> fabric_formats();

std::vector<std::string> writable_formats();
std::string write_fabric(const Fabric& fabric, std::string_view format_name);

/// Reads a file of any known format, and assigns missing or invalid LIDs. That gives a warning, unless a
/// hand-written file just leaves them out.
FabricDraft read_fabric(TextFile file, const ReadOptions& options = {});

}  // namespace weft::formats
