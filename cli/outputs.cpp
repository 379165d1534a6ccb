#include "cli/outputs.hpp"

#include "topologies/format.hpp"

namespace weft::cli {

Field main_output(std::string& path, std::string help, bool required) {
  return {"output",
          &path,
          std::move(help),
          {.kind = "FILE", .flag = "-o,--output", .required = required, .output = true}};
}

Field html_output(std::string& path) {
  return file_output("html", path, "Also write the result as a page that works offline");
}

Field format_field(std::string& format) {
  return {"to",
          &format,
          "The format to write; json for a .json file, else ibnetdiscover",
          {.kind = "FORMAT", .choices = formats::writable_formats()}};
}

std::string format_for(const std::string& path, const std::string& given) {
  if (!given.empty()) return given;
  return path.ends_with(".json") ? "json" : "ibnetdiscover";
}

}  // namespace weft::cli
