#include "routing/formats/routing_files.hpp"

#include <algorithm>
#include <filesystem>

#include "routing/formats/far_dump.hpp"
#include "routing/formats/folder_record.hpp"
#include "routing/formats/multicast_dump.hpp"
#include "routing/formats/table_dump.hpp"
#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/log.hpp"
#include "support/terminal_text.hpp"

namespace weft::dumps {
namespace {

enum class FileKind : std::uint8_t { Other, Lfts, Fdbs, Multicast, PathLevels, Sl2vl, PortGroups };

/// In the order of their names.
std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    // A file that is still being written, or that a killed run left, has .part- in its name.
    const bool partial = entry.path().filename().string().find(".part-") != std::string::npos;
    if (std::error_code broken_link; entry.is_regular_file(broken_link) && !partial)
      files.push_back(entry.path().string());
  }
  if (error) throw InputError(folder, "cannot list: " + error.message());
  std::ranges::sort(files);
  return files;
}

/// A file that cannot be read as text is `Other`, and `problem` then says why.
FileKind kind_of(const std::string& path, std::string& problem) {
  if (path.ends_with(".psl")) return FileKind::PathLevels;
  if (path.ends_with(".slvl") || path.ends_with("sl2vl.dump")) return FileKind::Sl2vl;
  if (path.ends_with(".mcfdbs")) return FileKind::Multicast;
  if (path.ends_with(".far")) return FileKind::PortGroups;
  if (path.ends_with(".far_flid") || path.ends_with(".ar"))
    return FileKind::Other;  // ibdiagnet's other views
  constexpr std::size_t lines_searched = 200;
  FileKind kind = FileKind::Other;
  try {
    const UnnotedReads peek;
    LineReader lines(path);
    std::string buffer;
    for (auto given = lines.next(); given && lines.line_number() <= lines_searched; given = lines.next()) {
      const std::string_view line = plain_text(*given, buffer);
      if (const auto dialect = table_heading(line))
        return dialect == DumpDialect::Lfts ? FileKind::Lfts : FileKind::Fdbs;
      if (marks_far_dump(line)) return FileKind::PortGroups;
      if (marks_multicast_dump(line)) kind = FileKind::Multicast;
    }
  } catch (const InputError& error) {
    problem = error.what();
  }
  return kind;
}

void set_once(std::string& slot, const std::string& path) {
  if (!slot.empty())
    throw InputError(fmt::format("both {} and {} are there; keep one, or name the files", slot, path));
  slot = path;
}

}  // namespace

RoutingFiles find_routing_files(const std::string& path) {
  std::error_code error;
  if (std::string problem;
      std::filesystem::is_regular_file(path, error) && kind_of(path, problem) == FileKind::PortGroups)
    return {.port_groups = path};
  if (!std::filesystem::is_directory(path, error)) return {{path}};
  const FolderRecord record = read_folder_record(path).value_or(FolderRecord{});
  RoutingFiles found;
  std::vector<std::string> fdbs;
  for (const std::string& file : files_in(path)) {
    if (is_listed(record.left_over, file)) {
      warn(fmt::format(
          "passed over {}: it was there before Weft wrote these tables; name it with a flag to use it",
          file));
      continue;
    }
    std::string problem;
    const FileKind kind = kind_of(file, problem);
    if (kind == FileKind::Other && !problem.empty()) warn("passed over " + problem);
    if (kind == FileKind::Lfts) found.tables.push_back(file);
    if (kind == FileKind::Fdbs) fdbs.push_back(file);
    if (kind == FileKind::Multicast) found.multicast.push_back(file);
    if (kind == FileKind::PathLevels) set_once(found.path_levels, file);
    if (kind == FileKind::Sl2vl) set_once(found.sl2vl, file);
    if (kind == FileKind::PortGroups) set_once(found.port_groups, file);
  }
  if (found.tables.empty()) found.tables = std::move(fdbs);
  if (found.tables.empty() && found.port_groups.empty())
    throw InputError(path,
                     "holds no forwarding tables, such as opensm-lfts.dump, opensm.fdbs, ibdiagnet2.far or "
                     "ibroute's output");
  return found;
}

std::vector<std::string> files_beside_tables(const std::string& folder) {
  std::vector<std::string> files = files_in(folder);
  std::string problem;
  std::erase_if(files, [&](const std::string& file) { return kind_of(file, problem) < FileKind::Multicast; });
  return files;
}

}  // namespace weft::dumps
