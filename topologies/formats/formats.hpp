// The members of each FabricFormat.
#pragma once

#include "support/json_input.hpp"
#include "topologies/format.hpp"

namespace weft::formats {

bool is_ibnetdiscover_line(std::string_view line);
FabricDraft read_ibnetdiscover(TextFile file, const ReadOptions& options);
std::string write_ibnetdiscover(const Fabric& fabric);

bool is_port_report_line(std::string_view line);
FabricDraft read_port_report(TextFile file, const ReadOptions& options);
std::string write_port_report(const Fabric& fabric);

bool is_fabric_json_line(std::string_view line);
FabricDraft read_fabric_json(TextFile file, const ReadOptions& options);
std::string write_fabric_json(const Fabric& fabric);
/// For other JSON files too. Throws InputError unless the value is hex text that starts with 0x.
Guid read_guid_value(const JsonValue& value);

bool is_subnet_lst_line(std::string_view line);
FabricDraft read_subnet_lst(TextFile file, const ReadOptions& options);
/// As OpenSM dumps it and ibdmchk reads it. The format has no LMC and no place for a node without cables.
std::string write_subnet_lst(const Fabric& fabric);

bool is_iblinkinfo_line(std::string_view line);
FabricDraft read_iblinkinfo(TextFile file, const ReadOptions& options);

bool is_net_dump_line(std::string_view line);
FabricDraft read_net_dump(TextFile file, const ReadOptions& options);

bool is_net_dump_ext_line(std::string_view line);
FabricDraft read_net_dump_ext(TextFile file, const ReadOptions& options);

bool is_db_csv_line(std::string_view line);
FabricDraft read_db_csv(TextFile file, const ReadOptions& options);

bool is_graphml_line(std::string_view line);
FabricDraft read_graphml(TextFile file, const ReadOptions& options);

/// For a file that no other format claims: whether its name says so, or most of its lines are edges that
/// meet.
bool is_edge_list(const TextFile& file);
FabricDraft read_edge_list(TextFile file, const ReadOptions& options);

}  // namespace weft::formats
