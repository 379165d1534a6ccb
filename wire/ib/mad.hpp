// Management datagrams (MADs): the 256-byte packets that manage an InfiniBand fabric.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "topologies/identifiers.hpp"
#include "wire/ib/field.hpp"

namespace weft::ib {

constexpr std::size_t mad_bytes = 256;
constexpr std::size_t mad_header_bytes = 24;
constexpr unsigned max_directed_hops = 63;
constexpr Lid permissive_lid{0xFFFF};
constexpr std::uint32_t management_q_key = 0x8001'0000;  // of every class but subnet management

using Mad = std::array<std::uint8_t, mad_bytes>;
/// The attribute that one subnet management packet (SMP) carries.
using Block = std::array<std::uint8_t, 64>;

enum class MadClass : std::uint8_t {
  LidRouted = 0x01,
  Administration = 0x03,
  Performance = 0x04,
  DirectedRoute = 0x81,
};

enum class Method : std::uint8_t {
  Get = 0x01,
  Set = 0x02,
  Trap = 0x05,
  TrapRepress = 0x07,
  GetTable = 0x12,
  GetResponse = 0x81,
};

enum class Status : std::uint16_t {
  Ok = 0,
  BadVersion = 0x04,
  BadMethod = 0x08,
  BadAttribute = 0x0C,
  BadValue = 0x1C,
  // From the subnet administrator only.
  NoResources = 0x100,
  NoRecords = 0x300,
  TooManyRecords = 0x400,
  InvalidGid = 0x500,
  InsufficientComponents = 0x600,
};

/// Attributes of the two subnet management classes.
enum class Attribute : std::uint16_t {
  Notice = 0x02,
  NodeDescription = 0x10,
  NodeInfo = 0x11,
  SwitchInfo = 0x12,
  GuidInfo = 0x14,
  PortInfo = 0x15,
  PKeyTable = 0x16,
  SlToVlTable = 0x17,
  VlArbitrationTable = 0x18,
  LinearForwardingTable = 0x19,
  MulticastForwardingTable = 0x1B,
  SmInfo = 0x20,
  MellanoxPortInfo = 0xFF90,
};

namespace header {
constexpr Field base_version{0, 8}, mad_class{8, 8}, class_version{16, 8}, method{24, 8}, response{24, 1},
    status{33, 15}, transaction{64, 64}, agent{64, 32}, request_number{96, 32}, attribute{128, 16},
    modifier{160, 32};
}

namespace smp {
constexpr Field returning{32, 1}, hop_pointer{48, 8}, hop_count{56, 8}, m_key{192, 64}, source_lid{256, 16},
    destination_lid{272, 16};
// Byte offsets. Entry 0 of either path is not used.
constexpr std::size_t initial_path = 128, return_path = 192;
}  // namespace smp

inline MadClass class_of(ConstBytes mad) { return get<MadClass>(mad, header::mad_class); }
inline Method method_of(ConstBytes mad) { return get<Method>(mad, header::method); }
inline Status status_of(ConstBytes mad) { return get<Status>(mad, header::status); }
inline bool is_smp(ConstBytes mad) {
  return class_of(mad) == MadClass::LidRouted || class_of(mad) == MadClass::DirectedRoute;
}
inline bool is_response(ConstBytes mad) {
  return get<bool>(mad, header::response) || method_of(mad) == Method::TrapRepress;
}

/// The attribute within an SMP.
Block smp_block(ConstBytes mad);
void set_smp_block(Mad& mad, const Block& block);

/// The way to a node: by `lid` if there is one, and on from there out of each of `ports` in turn.
struct Route {
  Lid lid = no_lid;
  std::vector<PortNumber> ports;
  Lid own_lid = no_lid;  // where the reply goes, when the route has both parts
};

/// A packet with the address of its other end: where it goes when sent, where it is from when received.
struct Packet {
  Lid peer = permissive_lid;
  Mad mad{};
  std::uint8_t level = 0;  // the SL, which only packets other than SMPs travel on
};

Mad make_request(MadClass mad_class, Method method, std::uint16_t attribute, std::uint32_t modifier = 0);

/// `route` has at most `max_directed_hops` ports.
Packet make_smp(const Route& route, Method method, Attribute attribute, std::uint32_t modifier = 0);

/// Whether it is a Get whose whole route, there and back, is directed.
bool is_directed_get(ConstBytes mad);
/// Whether a packet travels by the forwarding tables, or may read or change what a routing sets.
bool needs_routes(ConstBytes mad);

/// Turns the header of a request into that of its response.
void turn_into_response(Bytes mad, Status status);

}  // namespace weft::ib
