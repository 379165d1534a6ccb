// Rules that mend or drop single values.

#include "discovery/ethernet/rule.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::eth::rules {

using namespace snmp;
using enum Column;

namespace {

constexpr Column mac_columns[] = {ifPhysAddress,
                                  dot1dBaseBridgeAddress,
                                  ipNetToMediaPhysAddress,
                                  ipNetToPhysicalPhysAddress,
                                  dot3adAggPortActorSystemID,
                                  dot3adAggPortPartnerOperSystemID,
                                  mtxrNeighborMacAddress};

/// Some recorders decode only the first line of a hex dump, which is 16 bytes.
void join_half_decoded(std::string& bytes) {
  constexpr std::size_t line_bytes = 16;
  if (bytes.size() <= line_bytes + 2 || bytes[line_bytes] != '\n' || bytes.find('\n') != line_bytes) return;
  const std::string_view tail = std::string_view(bytes).substr(line_bytes + 1);
  const auto rest = tail.size() == 2 || tail[2] == ' ' ? parse_hex_bytes(tail) : std::nullopt;
  if (rest) bytes = bytes.substr(0, line_bytes) + *rest;
}

void trim(std::string& bytes) {
  join_half_decoded(bytes);
  std::string_view text = trimmed(bytes);
  for (const auto& [open, close] :
       {std::pair<std::string_view, std::string_view>{"\u201c", "\u201d"}, {"\"", "\""}}) {
    if (text.size() >= open.size() + close.size() && text.starts_with(open) && text.ends_with(close)) {
      text = trimmed(text.substr(open.size(), text.size() - open.size() - close.size()));
    }
  }
  if (text.size() != bytes.size()) bytes = std::string(text);
}

/// Trims bytes that may be binary, if that leaves text.
void trim_if_text(std::string& bytes) {
  std::string text = bytes;
  trim(text);
  if (is_printable(text)) bytes = std::move(text);
}

/// Replaces text that spells `size` bytes in hex.
void decode_hex(std::string& bytes, std::size_t size) {
  if (bytes.size() == size) return;
  const auto mac = size == 6 ? parse_mac(trimmed(bytes)) : std::nullopt;
  const auto decoded = mac ? bytes_of(*mac) : parse_hex_bytes(bytes);
  if (decoded && decoded->size() == size) bytes = *decoded;
}

}  // namespace

void trim_text(Tables& tables) {
  tables.edit_bytes({sysName, sysDescr, ifName, ifDescr, ifAlias, lldpLocSysName, lldpLocPortDesc,
                     lldpRemSysName, lldpRemPortDesc, cdpGlobalDeviceId, mtxrNeighborIdentity},
                    trim);
  tables.edit_bytes({cdpCacheDeviceId, cdpCacheDevicePort}, trim_if_text);
  for (const LldpIdColumn& column : lldp_id_columns()) {
    for (Row& row : tables[column.id]) {
      const std::int64_t subtype = tables.number(column.subtype, row.index);
      const bool binary = (subtype == column.mac_subtype && row.value.bytes.size() == 6) ||
                          (subtype == column.address_subtype && row.value.bytes.size() == 5);
      if (!binary) trim_if_text(row.value.bytes);
    }
  }
}

void text_macs(Tables& tables) {
  for (const Column column : mac_columns) {
    for (Row& row : tables[column]) decode_hex(row.value.bytes, 6);
  }
  for (Row& row : tables[dot1dStpPortDesignatedBridge]) decode_hex(row.value.bytes, 8);
  for (Row& row : tables[dot1dStpPortDesignatedPort]) decode_hex(row.value.bytes, 2);
  tables.edit_bytes({cdpCacheAddress, cdpCacheCapabilities},
                    [](std::string& bytes) { decode_hex(bytes, 4); });
  for (Row& row : tables[lldpRemSysCapEnabled]) {
    if (is_printable(row.value.bytes) && row.value.bytes.size() >= 2) decode_hex(row.value.bytes.erase(2), 1);
  }
  for (const LldpIdColumn& column : lldp_id_columns()) {
    for (Row& row : tables[column.id]) {
      const std::int64_t subtype = tables.number(column.subtype, row.index);
      const bool spelled_out = row.value.bytes.size() == 17;
      if (subtype == column.mac_subtype || spelled_out) decode_hex(row.value.bytes, 6);
      const auto ip = subtype == column.address_subtype ? parse_ipv4(row.value.bytes) : std::nullopt;
      if (ip) row.value.bytes = '\1' + bytes_of(*ip);
    }
  }
}

void unusable_macs(Tables& tables) {
  for (const Column column : mac_columns) {
    std::erase_if(tables[column], [](const Row& row) { return !is_station_mac(mac_in(row.value.bytes)); });
  }
  for (const LldpIdColumn& column : lldp_id_columns()) {
    for (Row& row : tables[column.id]) {
      if (row.value.bytes == bytes_of(no_mac) || row.value.bytes == std::string(6, '\xff'))
        row.value.bytes.clear();
    }
  }
  for (const Column column : {dot1dTpFdbPort, dot1qTpFdbPort}) {
    std::erase_if(tables[column], [](const Row& row) {
      return row.index.size() >= 6 &&
             !is_station_mac(mac_in(bytes_in(row.index, row.index.size() - 6, 6).value_or("")));
    });
  }
}

void unusable_addresses(Tables& tables) {
  const auto unusable = [](std::string_view bytes) {
    return bytes.size() == 4 && (from_big_endian(bytes) == 0 || from_big_endian(bytes) == 0x7f000001);
  };
  for (const Column column : {ipAdEntIfIndex, ipAddressIfIndex, lldpRemManAddrIfSubtype}) {
    tables.erase_rows(column, [&](const Row& row) {
      return row.index.size() >= 4 && unusable(bytes_in(row.index, row.index.size() - 4, 4).value_or(""));
    });
  }
  for (const Column column : {cdpCacheAddress, mtxrNeighborIpAddress}) {
    std::erase_if(tables[column], [&](const Row& row) { return unusable(row.value.bytes); });
  }
}

void placeholder_names(Tables& tables) {
  static const std::set<std::string> placeholders{"not advertised", "not received", "(none)",
                                                  "none",           "unknown",      "n/a",
                                                  "null",           "localhost",    "localhost.localdomain"};
  for (const Column column :
       {sysName, lldpLocSysName, lldpRemSysName, lldpRemPortDesc, mtxrNeighborIdentity}) {
    std::erase_if(tables[column],
                  [](const Row& row) { return placeholders.contains(lower_case(row.value.bytes)); });
  }
}

void ragged_rows(Tables& tables) {
  for (const auto& [port, status] :
       {std::pair(dot1dTpFdbPort, dot1dTpFdbStatus), std::pair(dot1qTpFdbPort, dot1qTpFdbStatus)}) {
    std::vector<Row> added;
    for (const Row& row : tables[port]) {
      if (tables.find(status, row.index) == nullptr)
        added.push_back({row.index, integer(fdb_status::learned)});
    }
    tables[status].insert(tables[status].end(), added.begin(), added.end());
  }
}

void port_zero(Tables& tables) {
  if (tables.find(dot1dBasePortIfIndex, {0}) != nullptr) return;
  for (const Column port : {dot1dTpFdbPort, dot1qTpFdbPort}) {
    const Column status = port == dot1dTpFdbPort ? dot1dTpFdbStatus : dot1qTpFdbStatus;
    std::erase_if(tables[port], [&](const Row& row) {
      return row.value.number == 0 && tables.number(status, row.index) != fdb_status::self;
    });
  }
}

}  // namespace weft::eth::rules
