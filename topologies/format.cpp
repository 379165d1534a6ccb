#include "topologies/format.hpp"

#include <array>

#include "support/log.hpp"
#include "support/registry.hpp"
#include "support/terminal_text.hpp"
#include "topologies/formats/formats.hpp"

namespace weft::formats {
namespace {

const FabricFormat& recognise(const TextFile& file) {
  std::string_view rest = file.text;
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    for (const FabricFormat& format : fabric_formats()) {
      if (format.claims(line)) return format;
    }
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  if (is_edge_list(file)) return fabric_formats().back();
  throw InputError(file.name, fmt::format("{}; the fabric formats are {}",
                                          file.text.empty() ? "the file is empty" : "no fabric found",
                                          registered_names(fabric_formats())));
}

/// JSON and GraphML keep their text as it is.
void make_plain(TextFile& file) {
  TextFile plain{file.name};
  if (plain_text(file.text, plain.text).size() == file.text.size()) return;
  const auto read = recognise(plain).read;
  if (read != read_fabric_json && read != read_graphml) file = std::move(plain);
}

FabricDraft read_checked(TextFile file, const ReadOptions& options) {
  const std::string path = file.name;
  make_plain(file);
  const FabricFormat& format = recognise(file);
  const bool is_graph = format.read == read_graphml || format.read == read_edge_list;
  if (options.hosts && !is_graph)
    throw InputError(
        fmt::format("the key hosts is for graphs, but this file is in the {} format", format.name));
  FabricDraft draft = format.read(std::move(file), options);
  if (draft.nodes.empty() && draft.ethernet.empty()) throw InputError("holds no nodes; is the file cut off?");
  if (format.read != read_fabric_json && !is_graph && draft.cables.empty() && draft.nodes.front().is_switch())
    warn(fmt::format("{}: holds a switch but no cable; is the file cut off?", path));
  if (draft.name.empty()) draft.name = path.substr(path.rfind('/') + 1);
  if (const std::size_t assigned = assign_stand_in_lids(draft)) {
    warn(fmt::format("{}: assigned LIDs to {} of {} ports, whose own were missing, invalid or in use", path,
                     assigned, addressed_ports(draft).size()));
  }
  return draft;
}

}  // namespace

std::span<const FabricFormat> fabric_formats() {
  static constexpr auto registry = std::to_array<FabricFormat>({
      {"json", is_fabric_json_line, read_fabric_json, write_fabric_json},
      {"lst", is_subnet_lst_line, read_subnet_lst, write_subnet_lst},
      {"ibnetdiscover", is_ibnetdiscover_line, read_ibnetdiscover, write_ibnetdiscover},
      {"ibnetdiscover-p", is_port_report_line, read_port_report, write_port_report},
      {"iblinkinfo", is_iblinkinfo_line, read_iblinkinfo, nullptr},
      {"net_dump", is_net_dump_line, read_net_dump, nullptr},
      {"net_dump_ext", is_net_dump_ext_line, read_net_dump_ext, nullptr},
      {"db_csv", is_db_csv_line, read_db_csv, nullptr},
      {"graphml", is_graphml_line, read_graphml, nullptr},
      {"edge-list", [](std::string_view) { return false; }, read_edge_list, nullptr},  // stays last
  });
  return registry;
}

std::vector<std::string> writable_formats() {
  std::vector<std::string> names;
  for (const FabricFormat& format : fabric_formats()) {
    if (format.write) names.emplace_back(format.name);
  }
  return names;
}

std::string write_fabric(const Fabric& fabric, std::string_view format_name) {
  const FabricFormat& format = find_registered(fabric_formats(), format_name, "format");
  if (!format.write) throw InputError(fmt::format("the {} format is only read", format.name));
  if (fabric.nodes().empty() && !fabric.ethernet().empty() && format.write != write_fabric_json) {
    throw InputError(
        fabric.name(),
        fmt::format("the {} format is for InfiniBand, and the fabric has only Ethernet", format.name));
  }
  return format.write(fabric);
}

FabricDraft read_fabric(TextFile file, const ReadOptions& options) {
  const std::string path = file.name;
  try {
    return read_checked(std::move(file), options);
  } catch (const InputError& error) {
    // The model's own limits know no file, and an included file's faults do not name this one.
    if (std::string_view(error.what()).starts_with(path + ':')) throw;
    throw InputError(path, error.what());
  }
}

}  // namespace weft::formats
