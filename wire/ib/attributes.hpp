// The layouts of subnet management and performance attributes.
#pragma once

#include <string>
#include <string_view>

#include "wire/ib/mad.hpp"

namespace weft::ib {

enum class NodeType : std::uint8_t { Adapter = 1, Switch = 2, Router = 3 };
enum class PortState : std::uint8_t { NoChange, Down, Initialize, Armed, Active };
enum class PhysicalState : std::uint8_t { NoChange, Sleep, Polling, Disabled, Training, LinkUp };

constexpr std::uint64_t default_subnet_prefix = 0xFE80'0000'0000'0000;
constexpr std::uint16_t default_p_key = 0xFFFF;
constexpr unsigned mtu_4096 = 5;

/// NodeDescription holds the first 64 bytes of a text. Control characters are read as blanks.
Block description_block(std::string_view text);
std::string description_text(const Block& block);

namespace node_info {
constexpr std::size_t bytes = 40;
constexpr Field base_version{0, 8}, class_version{8, 8}, type{16, 8}, port_count{24, 8}, system_guid{32, 64},
    guid{96, 64}, port_guid{160, 64}, partition_cap{224, 16}, device_id{240, 16}, revision{256, 32},
    local_port{288, 8}, vendor_id{296, 24};
}  // namespace node_info

namespace port_info {
constexpr std::uint32_t extended_speeds_modifier = 1U << 31;  // the asker knows of extended speeds
constexpr Field m_key{0, 64}, subnet_prefix{64, 64}, lid{128, 16}, sm_lid{144, 16}, capabilities{160, 32},
    m_key_lease{208, 16}, local_port{224, 8}, width_enabled{232, 8}, width_supported{240, 8},
    width_active{248, 8}, speed_supported{256, 4}, state{260, 4}, physical_state{264, 4},
    link_down_default{268, 4}, m_key_protection{272, 2}, lmc{277, 3}, speed_active{280, 4},
    speed_enabled{284, 4}, neighbor_mtu{288, 4}, sm_level{292, 4}, vl_cap{296, 4}, vl_high_limit{304, 8},
    vl_arbitration_high_cap{312, 8}, vl_arbitration_low_cap{320, 8}, mtu_cap{332, 4}, vl_stall_count{336, 3},
    head_of_queue_life{339, 5}, operational_vls{344, 4}, enforcement{348, 4}, m_key_violations{352, 16},
    p_key_violations{368, 16}, q_key_violations{384, 16}, guid_cap{400, 8}, client_reregister{408, 1},
    subnet_timeout{411, 5}, response_time{419, 5}, error_thresholds{424, 8}, extended2_active{449, 2},
    extended2_supported{451, 2}, extended2_enabled{453, 3}, capabilities2{480, 16}, extended_active{496, 4},
    extended_supported{500, 4}, extended_enabled{507, 5};

// Bits of `capabilities`.
constexpr Field is_sm{190, 1}, has_traps{188, 1}, has_sl_mapping{185, 1}, has_system_guid{180, 1},
    has_extended_speeds{177, 1}, has_capabilities2{176, 1}, has_capability_notice{169, 1},
    has_client_reregistration{166, 1}, has_multicast_top{161, 1};
// Bits of `capabilities2`.
constexpr Field has_2x{491, 1}, has_hdr{490, 1}, has_ndr{485, 1}, has_extended_speeds2{484, 1},
    has_xdr{483, 1};
}  // namespace port_info

/// FDR10 is no standard speed: PortInfo calls it QDR, and only this vendor attribute tells them apart.
namespace mellanox_port_info {
constexpr Field fdr10_supported{63, 1}, fdr10_enabled{95, 1}, fdr10_active{127, 1};
}

namespace switch_info {
constexpr std::size_t bytes = 20;
constexpr Field linear_cap{0, 16}, multicast_cap{32, 16}, linear_top{48, 16}, default_ports{64, 24},
    lifetime{88, 5}, port_state_change{93, 1}, optimized_sl_to_vl{94, 2}, enforcement_cap{112, 16},
    can_enforce{128, 4}, enhanced_port0{132, 1}, multicast_top{144, 16};
}  // namespace switch_info

namespace sm_info {
constexpr std::size_t bytes = 21;
constexpr Field guid{0, 64}, key{64, 64}, activity{128, 32}, priority{160, 4}, state{164, 4};
constexpr unsigned master = 3;
}  // namespace sm_info

namespace notice {
constexpr Field generic{0, 1}, type{1, 7}, producer{8, 24}, trap_number{32, 16}, issuer_lid{48, 16},
    link_change_lid{80, 16}, capability_lid{96, 16}, capabilities{128, 32};
constexpr unsigned link_change = 128, capability_change = 144;
constexpr unsigned urgent = 1, informational = 4;
}  // namespace notice

/// Attribute 1 of every class but subnet management.
namespace class_port_info {
constexpr std::uint16_t attribute = 1;
constexpr Field base_version{0, 8}, class_version{8, 8}, capabilities{16, 16}, response_time{59, 5};
}  // namespace class_port_info

namespace performance {
constexpr std::size_t data_offset = 64;
constexpr std::uint16_t port_counters = 0x12, extended_port_counters = 0x1D;
constexpr Field port_select{8, 8}, counter_select{16, 16};
constexpr unsigned all_ports = 0xFF;
}  // namespace performance

}  // namespace weft::ib
