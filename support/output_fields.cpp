#include "support/output_fields.hpp"

#include <algorithm>
#include <filesystem>

#include "support/input_guard.hpp"
#include "support/output_file.hpp"

namespace weft {

namespace fs = std::filesystem;

Field file_output(std::string key, std::string& path, std::string help) {
  return {std::move(key), &path, std::move(help), {.kind = "FILE", .output = true}};
}

Field folder_output(std::string key, std::string& path, std::string help,
                    std::vector<std::string_view> files) {
  return {std::move(key), &path, std::move(help), {.kind = "DIR", .output = true, .files = std::move(files)}};
}

Field all_field(bool& all) { return {"all", &all, "List every case, not only the first few"}; }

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

}  // namespace weft
