#include "cli/outputs.hpp"

#include <algorithm>
#include <filesystem>

#include "support/input_guard.hpp"
#include "support/output_file.hpp"
#include "topologies/format.hpp"

namespace weft::cli {

namespace fs = std::filesystem;

Field file_output(std::string key, std::string& path, std::string help) {
  return {std::move(key), &path, std::move(help), {.kind = "FILE", .output = true}};
}

Field main_output(std::string& path, std::string help, bool required) {
  return {"output",
          &path,
          std::move(help),
          {.kind = "FILE", .flag = "-o,--output", .required = required, .output = true}};
}

Field html_output(std::string& path) {
  return file_output("html", path, "Also write the result as a page that works offline");
}

Field certificate_output(std::string& path) {
  return file_output("write_certificate", path, "Write a proof of deadlock freedom, for check --certificate");
}

Field folder_output(std::string key, std::string& path, std::string help,
                    std::vector<std::string_view> files) {
  return {std::move(key), &path, std::move(help), {.kind = "DIR", .output = true, .files = std::move(files)}};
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

void check_outputs(const Fields& fields) {
  std::vector<std::string> files, inputs;
  std::vector<fs::path> new_folders;
  std::error_code ignored;
  const auto normal = [&](const std::string& path) {
    return (fs::absolute(path, ignored) / "").lexically_normal();
  };
  for (const Field& field : fields) {
    for (const std::string& path : field.words()) {
      const fs::file_status status = fs::status(path, ignored);
      if (!field.form.output) {
        if (field.names_file()) inputs.push_back(path);
      } else if (!fs::is_other(status)) {  // a device or a pipe takes any number of outputs
        if (field.names_file()) files.push_back(path);
        if (field.names_file()) note_output(path);
        if (!field.names_file() && !fs::exists(status)) new_folders.push_back(normal(path));
        for (const std::string_view name : field.form.files) note_output(fs::path(path) / name);
      }
    }
  }
  for (const std::string& path : inputs) note_input(path);
  for (const std::string& path : files) {
    if (std::ranges::count(new_folders, normal(path)) > 0) note_output(path);
    const fs::path parent = normal(path).parent_path().parent_path() / "";
    const auto makes_parent = [&](const fs::path& folder) {
      return folder.string().starts_with(parent.string());
    };
    if (fs::exists(parent, ignored) || std::ranges::none_of(new_folders, makes_parent))
      const OutputFile probe(path);
  }
}

}  // namespace weft::cli
