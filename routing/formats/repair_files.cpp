#include "routing/formats/repair_files.hpp"

#include <algorithm>
#include <utility>

#include "support/csv_input.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {
namespace {

std::optional<std::uint64_t> hex_cell(const CsvRow& row, std::string_view column) {
  Scanner cell(row.text(column));
  const auto number = cell.take("0x") || cell.take("0X") ? cell.take_number(16) : std::nullopt;
  return cell.rest().empty() ? number : std::nullopt;
}

SwitchId switch_in(const CsvRow& row, const Fabric& fabric) {
  const auto guid = hex_cell(row, "switch");
  const auto node = guid ? fabric.find_node(Guid{*guid}) : std::nullopt;
  if (!node || !fabric.node(*node).is_switch())
    row.expected("switch", "0x and the GUID of a switch of the fabric");
  return fabric.graph().switch_of(*node);
}

Lid lid_in(const CsvRow& row, const Fabric& fabric, bool may_be_multicast) {
  const auto hex = hex_cell(row, "lid");
  const auto lid = static_cast<Lid>(std::min<std::uint64_t>(hex ? *hex : row.integer("lid"), UINT16_MAX));
  if (!fabric.find_endpoint(lid) && !(may_be_multicast && is_multicast(lid)))
    row.expected("lid", "a LID of the fabric");
  return lid;
}

}  // namespace

void write_change_over(OutputFile& file, const Fabric& fabric, const ChangeOver& change_over) {
  file.write("step,switch,lid,port\n");
  for (const auto [step, at, lid, port] : change_over)
    file.write(fmt::format("{},{},{},{}\n", step, to_string(fabric.node(at).guid), lid, port));
}

ChangeOver read_change_over(const std::string& path, const Fabric& fabric, const ForwardingTables& tables) {
  enum class Seen : std::uint8_t { No, Yes };
  RowsByLid<Seen> listed(fabric, fabric.graph().switch_count(), Seen::No);
  ChangeOver change_over;
  for (const CsvRow& row : read_csv(read_text_file(path), {{"step"}, {"switch"}, {"lid"}, {"port"}})) {
    const EntryChange change{row.integer("step", 1, max_change_over_steps), switch_in(row, fabric),
                             lid_in(row, fabric, false),
                             static_cast<PortNumber>(row.integer("port", 0, raw(no_route)))};
    if (const PortNumber port = tables.port(change.at, change.lid); port != change.port)
      row.expected("port", fmt::format("{}, as in the new tables", port));
    if (std::exchange(listed.row(change.lid)[raw(change.at)], Seen::Yes) == Seen::Yes)
      row.fail("an earlier row has the same switch and LID");
    change_over.push_back(change);
  }
  std::ranges::sort(change_over);
  return change_over;
}

void write_displaced(OutputFile& file, const Fabric& fabric, const std::vector<OriginEntry>& entries) {
  file.write("switch,lid,port\n");
  for (const auto [at, lid, port] : entries)
    file.write(fmt::format("{},{},{}\n", to_string(fabric.node(at).guid), lid, port));
}

std::vector<OriginEntry> read_displaced(const std::string& path, const Fabric& fabric) {
  std::vector<OriginEntry> entries;
  for (const CsvRow& row : read_csv(read_text_file(path), {{"switch"}, {"lid"}, {"port"}})) {
    const SwitchId at = switch_in(row, fabric);
    entries.push_back(
        {at, lid_in(row, fabric, true), static_cast<PortNumber>(row.integer("port", 0, max_ports))});
  }
  return entries;
}

}  // namespace weft::dumps
