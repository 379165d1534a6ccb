// The flag that chooses the format of a fabric that a command saves.
#pragma once

#include "cli/command.hpp"
#include "topologies/format.hpp"

namespace weft::cli {

inline Field format_field(std::string& format) {
  return {"to",
          &format,
          "The format to write; json for a .json file, else ibnetdiscover",
          {.kind = "FORMAT", .choices = formats::writable_formats()}};
}

inline std::string format_for(const std::string& path, const std::string& given) {
  if (!given.empty()) return given;
  return path.ends_with(".json") ? "json" : "ibnetdiscover";
}

}  // namespace weft::cli
