// The net-snmp library, for the few sources that use it. Not for other headers.
#pragma once

// clang-format off
#include <net-snmp/net-snmp-config.h>
#include <net-snmp/net-snmp-includes.h>
#include <net-snmp/library/large_fd_set.h>
// clang-format on

#include <string_view>

namespace weft::snmp {

/// Starts the library once, without configuration files, MIB files, stored state or logging.
void start_net_snmp();

struct Reply;
/// What a response or report means to a session.
Reply reply_of(const netsnmp_pdu& pdu);

/// net-snmp takes its input through pointers that are not const.
inline u_char* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<u_char*>(const_cast<char*>(bytes.data()));
}
inline std::string_view view_of(const u_char* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace weft::snmp
