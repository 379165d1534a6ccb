#include "routing/formats/routing_folder.hpp"

#include <filesystem>

#include "routing/formats/qos_options.hpp"
#include "routing/formats/table_writers.hpp"
#include "support/output_folder.hpp"
#include "topologies/formats/subnet_lst.hpp"

namespace weft {

void write_routing_folder(const std::string& folder, const Fabric& fabric, const Routing& routing) {
  make_folder(folder);
  OutputSet files;
  const auto path = [&](std::string_view name) { return (std::filesystem::path(folder) / name).string(); };
  const auto open = [&](std::string_view name) -> OutputFile& { return files.open(path(name)); };
  const LevelSet levels = levels_in_use(fabric, routing.levels);
  if (levels.count() > 1) {
    write_path_levels(open(file_names::path_levels), fabric, routing.levels);
    open(file_names::qos).write(write_qos_options(levels));
  }
  open(file_names::subnet).write(write_subnet_lst(fabric));
  write_lfts(open(file_names::lfts), fabric, routing.tables);
  write_fdbs(open(file_names::fdbs), fabric, routing.tables);
  open(file_names::multicast);  // empty, but ibdmchk needs it
  if (levels.count() == 1) {
    for (const std::string_view name : {file_names::path_levels, file_names::qos}) files.remove(path(name));
  }
  files.commit();
}

}  // namespace weft
