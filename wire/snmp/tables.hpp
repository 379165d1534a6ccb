// The MIB columns that describe a topology, as rows that are easy to edit.
#pragma once

#include <functional>
#include <span>

#include "wire/snmp/mib.hpp"

namespace weft::snmp {

enum class Column : std::uint8_t {
#define WEFT_COLUMN(name, oid, use) name,
#include "wire/snmp/columns.def"
#undef WEFT_COLUMN
};

/// Discovery polls all but those that are only served. A time-marked index starts with a TimeFilter.
enum class ColumnUse : std::uint8_t { Served, Polled, TimeMarked };

struct ColumnInfo {
  Column id;
  std::string_view name;
  Oid oid;
  ColumnUse use;
};

/// In walk order.
std::span<const ColumnInfo> columns();
const ColumnInfo& info(Column column);
/// The columns of the table that has `column`, itself included.
std::vector<Column> table_of(Column column);

/// Each pair is a column of LLDP-MIB and its counterpart in LLDP-V2-MIB.
std::span<const std::pair<Column, Column>> lldp_v2_counterparts();

// Values that the MIBs define.
namespace if_type {
constexpr int other = 1, ethernet = 6, loopback = 24, other_virtual = 53, multiplexor = 54, tunnel = 131,
              l2_vlan = 135, l3_vlan = 136, mpls_tunnel = 150, aggregate = 161, bridge = 209;
}
namespace chassis_subtype {
constexpr int component = 1, port_alias = 2, port_component = 3, mac = 4, network_address = 5, port_name = 6,
              local = 7;
}
namespace port_subtype {
constexpr int alias = 1, mac = 3, network_address = 4, name = 5, local = 7;
}
namespace fdb_status {
constexpr int invalid = 2, learned = 3, self = 4, configured = 5;
}
namespace stp_state {
constexpr int disabled = 1, blocking = 2, forwarding = 5;
}
namespace stp_type {
constexpr int pvst = 1, mistp_and_pvst = 3, rapid_pvst = 5;
}
namespace entity_class {
constexpr int chassis = 3, stack = 11;
}
namespace lldp_capability {  // in the first byte
constexpr unsigned bridge = 0x20, access_point = 0x10, router = 0x08, telephone = 0x04, station = 0x01;
}
namespace cdp_capability {
constexpr unsigned router = 0x01, bridge = 0x0a, host = 0x10, telephone = 0x80;
}

/// An LLDP chassis or port ID.
struct LldpId {
  int subtype = 0;
  std::string bytes;

  bool operator==(const LldpId&) const = default;
};

/// A column of LLDP chassis or port IDs, the column of their subtypes, and the subtypes that mean addresses.
struct LldpIdColumn {
  Column id;
  Column subtype;
  int mac_subtype;
  int address_subtype;
};
std::span<const LldpIdColumn> lldp_id_columns();

struct Row {
  Oid index;
  Value value;
};

class Tables {
 public:
  Tables();
  /// Takes the known columns, each in index order.
  explicit Tables(const Mib& mib);

  std::vector<Row>& operator[](Column column) { return rows_[column]; }
  const std::vector<Row>& operator[](Column column) const { return rows_[column]; }
  void add(Column column, Oid index, Value value) {
    rows_[column].push_back({std::move(index), std::move(value)});
  }
  template <class Edit>
  void edit_bytes(std::initializer_list<Column> edited, const Edit& edit) {
    for (const Column column : edited) {
      for (Row& row : rows_[column]) edit(row.value.bytes);
    }
  }

  // These three work on every column of the table that has `column`.
  void clear_table(Column column);
  void edit_indexes(Column column, const std::function<void(Oid&)>& edit);
  void erase_rows(Column column, const std::function<bool(const Row&)>& unwanted);

  /// Restores index order, which the look-ups below need. Of rows with one index, the last stays.
  void sort();
  const Value* find(Column column, const Oid& index) const;
  /// Empty, and `otherwise`, where there is no such value.
  std::string text(Column column, const Oid& index = {0}) const;
  std::int64_t number(Column column, const Oid& index = {0}, std::int64_t otherwise = 0) const;
  LldpId lldp_id(Column subtype, Column id, const Oid& index = {0}) const;

  Mib to_mib() const;

 private:
  IdVector<Column, std::vector<Row>> rows_;
};

}  // namespace weft::snmp
