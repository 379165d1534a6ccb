#include "wire/ib/mad.hpp"

#include <algorithm>

namespace weft::ib {

constexpr std::size_t smp_data_offset = 64;

Block smp_block(ConstBytes mad) {
  Block block;
  std::copy_n(mad.begin() + smp_data_offset, block.size(), block.begin());
  return block;
}

void set_smp_block(Mad& mad, const Block& block) { std::ranges::copy(block, mad.begin() + smp_data_offset); }

Mad make_request(MadClass mad_class, Method method, std::uint16_t attribute, std::uint32_t modifier) {
  Mad mad{};
  put(mad, header::base_version, 1);
  put(mad, header::mad_class, mad_class);
  put(mad, header::class_version, mad_class == MadClass::Administration ? 2 : 1);
  put(mad, header::method, method);
  put(mad, header::attribute, attribute);
  put(mad, header::modifier, modifier);
  return mad;
}

Packet make_smp(const Route& route, Method method, Attribute attribute, std::uint32_t modifier) {
  const bool starts_by_lid = route.lid != no_lid;
  if (starts_by_lid && route.ports.empty()) {
    return {route.lid, make_request(MadClass::LidRouted, method, raw(attribute), modifier)};
  }
  Mad mad = make_request(MadClass::DirectedRoute, method, raw(attribute), modifier);
  put(mad, smp::hop_count, route.ports.size());
  put(mad, smp::source_lid, starts_by_lid ? route.own_lid : permissive_lid);
  put(mad, smp::destination_lid, permissive_lid);
  for (std::size_t hop = 0; hop < route.ports.size(); ++hop) {
    mad.at(smp::initial_path + 1 + hop) = raw(route.ports[hop]);
  }
  return {starts_by_lid ? route.lid : permissive_lid, mad};
}

bool is_directed_get(ConstBytes mad) {
  return mad.size() == mad_bytes && class_of(mad) == MadClass::DirectedRoute &&
         method_of(mad) == Method::Get && get<Lid>(mad, smp::source_lid) == permissive_lid &&
         get<Lid>(mad, smp::destination_lid) == permissive_lid;
}

bool needs_routes(ConstBytes mad) {
  if (!is_directed_get(mad)) return true;
  const auto attribute = get<Attribute>(mad, header::attribute);
  return attribute == Attribute::LinearForwardingTable || attribute == Attribute::MulticastForwardingTable ||
         attribute == Attribute::SlToVlTable;
}

void turn_into_response(Bytes mad, Status status) {
  if (method_of(mad) == Method::Set) put(mad, header::method, Method::Get);
  put(mad, header::response, true);
  put(mad, header::status, status);
  put(mad, smp::returning, class_of(mad) == MadClass::DirectedRoute);
}

}  // namespace weft::ib
