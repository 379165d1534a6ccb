#include "wire/snmp/tables.hpp"

#include <algorithm>

namespace weft::snmp {
namespace {

const IdVector<Column, ColumnInfo>& columns_by_id() {
  struct Definition {
    std::string_view name;
    std::string_view oid;
    ColumnUse use;
  };
  static constexpr Definition definitions[] = {
#define WEFT_COLUMN(name, oid, use) {#name, oid, ColumnUse::use},
#include "wire/snmp/columns.def"
#undef WEFT_COLUMN
  };
  static const auto all = [] {
    IdVector<Column, ColumnInfo> list;
    for (const Definition& column : definitions) {
      list.push_back(
          {static_cast<Column>(list.size()), column.name, parse_oid(column.oid).value(), column.use});
    }
    return list;
  }();
  return all;
}

}  // namespace

std::span<const ColumnInfo> columns() {
  static const auto sorted = [] {
    std::vector<ColumnInfo> list = columns_by_id();
    std::ranges::sort(list, {}, &ColumnInfo::oid);
    return list;
  }();
  return sorted;
}

const ColumnInfo& info(Column column) { return columns_by_id()[column]; }

std::vector<Column> table_of(Column column) {
  const Oid& oid = info(column).oid;
  std::vector<Column> table;
  for (const ColumnInfo& other : columns()) {
    if (std::equal(oid.begin(), oid.end() - 1, other.oid.begin(), other.oid.end() - 1))
      table.push_back(other.id);
  }
  return table;
}

std::span<const std::pair<Column, Column>> lldp_v2_counterparts() {
  using enum Column;
  static constexpr std::pair<Column, Column> pairs[] = {{lldpLocChassisIdSubtype, lldpV2LocChassisIdSubtype},
                                                        {lldpLocChassisId, lldpV2LocChassisId},
                                                        {lldpLocSysName, lldpV2LocSysName},
                                                        {lldpLocPortIdSubtype, lldpV2LocPortIdSubtype},
                                                        {lldpLocPortId, lldpV2LocPortId},
                                                        {lldpLocPortDesc, lldpV2LocPortDesc},
                                                        {lldpRemChassisIdSubtype, lldpV2RemChassisIdSubtype},
                                                        {lldpRemChassisId, lldpV2RemChassisId},
                                                        {lldpRemPortIdSubtype, lldpV2RemPortIdSubtype},
                                                        {lldpRemPortId, lldpV2RemPortId},
                                                        {lldpRemPortDesc, lldpV2RemPortDesc},
                                                        {lldpRemSysName, lldpV2RemSysName},
                                                        {lldpRemSysCapEnabled, lldpV2RemSysCapEnabled},
                                                        {lldpRemManAddrIfSubtype, lldpV2RemManAddrIfSubtype}};
  return pairs;
}

std::span<const LldpIdColumn> lldp_id_columns() {
  using enum Column;
  static constexpr LldpIdColumn all[] = {
      {lldpLocChassisId, lldpLocChassisIdSubtype, chassis_subtype::mac, chassis_subtype::network_address},
      {lldpRemChassisId, lldpRemChassisIdSubtype, chassis_subtype::mac, chassis_subtype::network_address},
      {lldpLocPortId, lldpLocPortIdSubtype, port_subtype::mac, port_subtype::network_address},
      {lldpRemPortId, lldpRemPortIdSubtype, port_subtype::mac, port_subtype::network_address}};
  return all;
}

Tables::Tables() : rows_(columns().size()) {}

Tables::Tables(const Mib& mib) : Tables() {
  for (const ColumnInfo& column : columns()) {
    for (std::size_t at = mib.upper_bound(column.oid); at < mib.size(); ++at) {
      Binding binding = mib[at];
      if (!starts_with(binding.name, column.oid)) break;
      add(column.id, Oid(binding.name.begin() + column.oid.size(), binding.name.end()),
          std::move(binding.value));
    }
  }
}

void Tables::clear_table(Column column) {
  for (const Column member : table_of(column)) rows_[member].clear();
}

void Tables::edit_indexes(Column column, const std::function<void(Oid&)>& edit) {
  for (const Column member : table_of(column)) {
    for (Row& row : rows_[member]) edit(row.index);
  }
}

void Tables::erase_rows(Column column, const std::function<bool(const Row&)>& unwanted) {
  for (const Column member : table_of(column)) std::erase_if(rows_[member], unwanted);
}

void Tables::sort() {
  const auto before = [](const Row& a, const Row& b) { return a.index < b.index; };
  const auto same = [](const Row& a, const Row& b) { return a.index == b.index; };
  for (std::vector<Row>& rows : rows_) {
    if (!std::is_sorted(rows.begin(), rows.end(), before)) std::stable_sort(rows.begin(), rows.end(), before);
    rows.erase(rows.begin(), std::unique(rows.rbegin(), rows.rend(), same).base());
  }
}

const Value* Tables::find(Column column, const Oid& index) const {
  const std::vector<Row>& rows = rows_[column];
  const auto row = std::ranges::partition_point(rows, [&](const Row& at) { return at.index < index; });
  return row != rows.end() && row->index == index ? &row->value : nullptr;
}

std::string Tables::text(Column column, const Oid& index) const {
  const Value* value = find(column, index);
  return value != nullptr ? value->bytes : std::string();
}

std::int64_t Tables::number(Column column, const Oid& index, std::int64_t otherwise) const {
  const Value* value = find(column, index);
  return value != nullptr && is_numeric(value->type) ? value->number : otherwise;
}

LldpId Tables::lldp_id(Column subtype, Column id, const Oid& index) const {
  return {static_cast<int>(number(subtype, index)), text(id, index)};
}

Mib Tables::to_mib() const {
  Mib::Builder builder;
  for (const ColumnInfo& column : columns()) {
    Oid name = column.oid;
    for (const Row& row : rows_[column.id]) {
      name.resize(column.oid.size());
      name.insert(name.end(), row.index.begin(), row.index.end());
      builder.add(name, row.value);
    }
  }
  return std::move(builder).finish();
}

}  // namespace weft::snmp
