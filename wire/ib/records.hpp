// The layouts of the subnet administrator's packets and records.
#pragma once

#include "wire/ib/mad.hpp"

namespace weft::ib {

enum class RecordType : std::uint16_t {
  Node = 0x11,
  PortInfo = 0x12,
  SlToVl = 0x13,
  SwitchInfo = 0x14,
  LinearForwarding = 0x15,
  MulticastForwarding = 0x17,
  SmInfo = 0x18,
  Link = 0x20,
  GuidInfo = 0x30,
  Service = 0x31,
  PKey = 0x33,
  Path = 0x35,
  VlArbitration = 0x36,
  MulticastMember = 0x38,
  Subscription = 0xF3,
};

namespace sa {
constexpr std::uint8_t class_version = 2;
constexpr std::size_t data_offset = 56;
/// `record_words` is the distance between the records of a table, in units of eight bytes.
/// Bit n of `components` says that the n-th field of the record in a request must match.
constexpr Field sm_key{288, 64}, record_words{352, 16}, components{384, 64};
}  // namespace sa

/// Every record but a path starts with a LID. Node, PortInfo, SwitchInfo and SMInfo records go on with the
/// attribute of that name at `attribute_offset`; records of tables have a block at `block_offset`.
namespace record {
constexpr Field lid{0, 16}, port{16, 8};
constexpr std::size_t attribute_offset = 4, block_offset = 8, description_offset = 44;
}  // namespace record

namespace link_record {
constexpr Field from_lid{0, 16}, from_port{16, 8}, to_port{24, 8}, to_lid{32, 16};
}

namespace path_record {
constexpr std::size_t bytes = 64;
constexpr Field service_id{0, 64}, destination_prefix{64, 64}, destination_guid{128, 64},
    source_prefix{192, 64}, source_guid{256, 64}, destination_lid{320, 16}, source_lid{336, 16},
    traffic_class{384, 8}, reversible{392, 1}, path_count{393, 7}, p_key{400, 16}, level{428, 4},
    mtu_selector{432, 2}, mtu{434, 6}, rate_selector{440, 2}, rate{442, 6}, lifetime_selector{448, 2},
    lifetime{450, 6};

constexpr std::uint64_t by_service_id = 3, by_destination_gid = 1 << 2, by_source_gid = 1 << 3,
                        by_destination_lid = 1 << 4, by_source_lid = 1 << 5, by_traffic_class = 1 << 10,
                        by_reversible = 1 << 11, by_path_count = 1 << 12, by_p_key = 1 << 13,
                        by_level = 1 << 15, by_mtu_selector = 1 << 16, by_mtu = 1 << 17,
                        by_rate_selector = 1 << 18, by_rate = 1 << 19;

enum class Selector : std::uint8_t { Above, Below, Exactly, Best };
}  // namespace path_record

namespace member_record {
constexpr Field group_prefix{0, 64}, group_p_key{32, 16}, group_id{64, 64}, port_prefix{128, 64},
    port_guid{192, 64}, p_key{320, 16}, join_state{388, 4};
constexpr std::uint64_t by_group = 1, by_port = 1 << 1, by_p_key = 1 << 7, by_join_state = 1 << 16;
constexpr unsigned full_member = 1;
}  // namespace member_record

}  // namespace weft::ib
