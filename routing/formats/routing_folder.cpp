#include "routing/formats/routing_folder.hpp"

#include <filesystem>
#include <set>

#include "routing/formats/folder_record.hpp"
#include "routing/formats/qos_options.hpp"
#include "routing/formats/repair_files.hpp"
#include "routing/formats/routing_files.hpp"
#include "routing/formats/table_writers.hpp"
#include "support/error.hpp"
#include "support/folder_lock.hpp"
#include "support/log.hpp"
#include "support/output_folder.hpp"
#include "topologies/formats/formats.hpp"

namespace weft::dumps {
namespace {

namespace fs = std::filesystem;

/// The lane files that Weft wrote into a folder without a record, as version 0.1.0 left it: QoS options in
/// its exact words, and with them path levels that are no newer than the tables.
FileDigests recognise_lane_files(const fs::path& folder) {
  FileDigests written;
  std::error_code error;
  if (!fs::is_regular_file(folder / file_names::qos, error)) return written;
  const std::string found = digest_of_file(folder / file_names::qos);
  for (unsigned level = 1; level < service_levels; ++level) {
    Digest own;
    own.add(write_qos_options(LevelSet(1).set(level)));
    if (own.text() == found) written.emplace(file_names::qos, found);
  }
  const fs::path levels = folder / file_names::path_levels;
  if (!written.empty() && fs::is_regular_file(levels, error) &&
      fs::last_write_time(levels, error) <= fs::last_write_time(folder / file_names::lfts, error)) {
    written.emplace(file_names::path_levels, digest_of_file(levels));
  }
  return written;
}

/// The lane files that are known to be Weft's. A damaged record proves nothing, and is about to be replaced.
FileDigests written_earlier(const fs::path& folder) {
  try {
    const std::optional<FolderRecord> record = read_folder_record(folder);
    return record ? record->written : recognise_lane_files(folder);
  } catch (const InputError&) {
    return {};
  }
}

/// Opens and fills the files of VLs and port groups that the routing needs, and those of a repair.
FileDigests write_optional_files(OutputSet& files, const fs::path& folder, const Fabric& fabric,
                                 const Routing& routing, const UnknownLevels& unknown,
                                 const ChangeOver* change_over, const std::vector<OriginEntry>& displaced) {
  FileDigests written;
  const auto write = [&](std::string_view name, const auto& fill) {
    OutputFile& file = files.open(folder / name);
    Digest digest;
    file.keep_digest(digest);
    fill(file);
    written.emplace(name, digest.text());
  };
  const LevelSet levels = levels_in_use(fabric, routing.levels);
  if (levels.count() > 1 || unknown.count().all > 0)
    write(file_names::path_levels,
          [&](OutputFile& file) { write_path_levels(file, fabric, routing.levels, unknown); });
  if (!routing.lanes.is_default()) {
    write(file_names::sl2vl, [&](OutputFile& file) { write_lane_map(file, fabric, routing.lanes); });
  } else if (levels.count() > 1) {  // the options put level n on lane n, and can say nothing else about lanes
    write(file_names::qos, [&](OutputFile& file) { file.write(write_qos_options(levels)); });
  }
  if (routing.forwarding != ForwardingMode::Static && fabric.graph().switch_count() > 0)
    write(file_names::port_groups, [&](OutputFile& file) { write_far(file, fabric, routing); });
  if (change_over != nullptr)
    write(file_names::change_over, [&](OutputFile& file) { write_change_over(file, fabric, *change_over); });
  if (!displaced.empty())
    write(file_names::displaced, [&](OutputFile& file) { write_displaced(file, fabric, displaced); });
  return written;
}

/// Removes the optional files of an earlier run that `written` does not replace, and returns those of others.
FileDigests clear_optional_files(OutputSet& files, const fs::path& folder, const FileDigests& earlier,
                                 const FileDigests& written) {
  std::set<std::string> settled{std::string(file_names::multicast)};
  for (const std::string_view name :
       {file_names::path_levels, file_names::sl2vl, file_names::qos, file_names::port_groups,
        file_names::change_over, file_names::displaced}) {
    std::error_code error;
    const bool replaced = written.contains(std::string(name));
    const bool stale =
        !replaced && fs::is_regular_file(folder / name, error) && is_listed(earlier, folder / name);
    if (stale) files.remove(folder / name);
    if (stale || replaced) settled.emplace(name);
  }
  FileDigests left_over;
  for (const std::string& path : files_beside_tables(folder)) {
    const std::string name = fs::path(path).filename();
    if (settled.contains(name)) continue;
    warn(
        fmt::format("{} does not belong to the new tables; it stays, as Weft did not write it, and `weft "
                    "check` will pass it over",
                    path));
    left_over.emplace(name, digest_of_file(path));
  }
  return left_over;
}

}  // namespace

void write_routing_folder(const std::string& folder, const Fabric& fabric, const Routing& routing,
                          const UnknownLevels& unknown, const ChangeOver* change_over,
                          const std::vector<OriginEntry>& displaced) {
  make_folder(folder);
  const FolderLock lock(folder, FolderLock::Access::Write);
  const fs::path root(folder);
  OutputSet files;
  FolderRecord record{write_optional_files(files, root, fabric, routing, unknown, change_over, displaced)};
  record.left_over = clear_optional_files(files, root, written_earlier(root), record.written);
  if (!record.written.empty() || !record.left_over.empty()) {
    files.add(root / folder_record_name, write_folder_record(record));
  } else {
    files.remove(root / folder_record_name);
  }
  files.add(root / file_names::subnet, formats::write_subnet_lst(fabric));
  files.add(root / file_names::lids, write_guid2lid(fabric));
  write_lfts(files.open(root / file_names::lfts), fabric, routing.tables);
  write_fdbs(files.open(root / file_names::fdbs), fabric, routing.tables);
  write_mcfdbs(files.open(root / file_names::multicast), fabric, routing.multicast);
  files.commit();
}

}  // namespace weft::dumps
