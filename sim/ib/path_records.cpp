// Path records: the routes that the switches' tables give, with the service level that the engine chose. A
// path is reversible if the way back arrives too, and has the same level.

#include <algorithm>

#include "sim/ib/administrator.hpp"
#include "wire/ib/link_codes.hpp"

namespace weft::ib {
namespace {

using namespace path_record;

struct EndFields {
  std::uint64_t by_gid, by_lid;
  Field prefix, guid, lid;
};
constexpr EndFields source_fields{by_source_gid, by_source_lid, source_prefix, source_guid, source_lid};
constexpr EndFields destination_fields{by_destination_gid, by_destination_lid, destination_prefix,
                                       destination_guid, destination_lid};

struct End {
  EndpointId id;
  PortRef port;
  Lid first_lid;
  unsigned lid_count;
};

bool names(const Search& search, std::uint64_t components) { return (search.components & components) != 0; }

std::vector<End> matching_ends(const Search& search, const EndFields& fields) {
  const ManagedFabric& managed = search.view.managed;
  const Lid lid = get<Lid>(search.wanted, fields.lid);
  const auto owner = managed.fabric.find_endpoint(lid);
  std::vector<End> ends;
  for (const EndpointId id : managed.fabric.graph().endpoints().ids()) {
    if (names(search, fields.by_lid) && id != owner) continue;
    const Endpoint& endpoint = managed.fabric.graph().endpoints()[id];
    const PortRef port = managed.in_subnet(endpoint.port);
    const bool has_gid = get(search.wanted, fields.prefix) == default_subnet_prefix &&
                         get<Guid>(search.wanted, fields.guid) == search.view.subnet.port(port).guid;
    if (names(search, fields.by_gid) && !has_gid) continue;
    ends.push_back(names(search, fields.by_lid)
                       ? End{id, port, lid, 1}
                       : End{id, port, endpoint.address.lid, endpoint.address.lid_count()});
  }
  return ends;
}

/// The rate of the slowest link on the way; nothing if the tables do not lead there.
std::optional<unsigned> path_megabits(const Subnet& subnet, PortRef from, Lid destination) {
  unsigned slowest = UINT32_MAX;
  PortRef at = from;
  for (std::size_t hops = 0; !subnet.port(subnet.end_port(at)).owns(destination); ++hops) {
    const bool at_switch = subnet.device(at.node).is_switch;
    const auto out = at_switch ? subnet.next_port(at.node, destination) : at.port;
    if (!out || (!at_switch && hops > 0) || hops > subnet.devices().size()) return std::nullopt;
    const Port& port = subnet.port({at.node, *out});
    if (!port.linked()) return std::nullopt;
    slowest = std::min(slowest, nominal_megabits(port.rate));
    at = port.plug->peer;
  }
  return at == from ? nominal_megabits(subnet.port(from).rate) : slowest;
}

/// What the path can offer to a query for `wanted`, given that it can always offer less than `most`.
std::optional<unsigned> select(Selector selector, unsigned wanted, unsigned most) {
  switch (selector) {
    case Selector::Above:
      return most > wanted ? std::optional(most) : std::nullopt;
    case Selector::Below:
      return wanted > 1 ? std::optional(std::min(most, wanted - 1)) : std::nullopt;
    case Selector::Exactly:
      return wanted != 0 && most >= wanted ? std::optional(wanted) : std::nullopt;
    default:
      return most;
  }
}

Selector selector_of(const Search& search, std::uint64_t by_value, std::uint64_t by_selector, Field field) {
  if (!names(search, by_value)) return Selector::Best;
  return names(search, by_selector) ? get<Selector>(search.wanted, field) : Selector::Exactly;
}

void add_path(Search& search, const End& from, Lid from_lid, const End& to, Lid to_lid) {
  const Subnet& subnet = search.view.subnet;
  const ServiceLevel path_level = search.view.managed.levels.level(from.id, to_lid);
  const auto slowest = path_megabits(subnet, from.port, to_lid);
  if (!slowest || (names(search, by_level) && get<ServiceLevel>(search.wanted, level) != path_level)) return;
  const auto path_mtu = select(selector_of(search, by_mtu, by_mtu_selector, mtu_selector),
                               get<unsigned>(search.wanted, mtu), mtu_4096);
  const auto megabits = select(selector_of(search, by_rate, by_rate_selector, rate_selector),
                               path_rate_megabits(get<unsigned>(search.wanted, rate)), *slowest);
  if (!path_mtu || !megabits) return;
  const bool both_ways = search.view.managed.levels.level(to.id, from_lid) == path_level &&
                         path_megabits(subnet, to.port, from_lid);
  // A query with the bit clear takes either kind.
  if (!both_ways && names(search, by_reversible) && get<bool>(search.wanted, reversible)) return;

  search.found.resize(search.found.size() + bytes);
  const Bytes path = Bytes(search.found).last(bytes);
  if (names(search, by_service_id)) put(path, service_id, get(search.wanted, service_id));
  if (names(search, by_traffic_class)) put(path, traffic_class, get(search.wanted, traffic_class));
  for (const Field field : {source_prefix, destination_prefix}) put(path, field, default_subnet_prefix);
  for (const Field field : {mtu_selector, rate_selector, lifetime_selector})
    put(path, field, Selector::Exactly);
  put(path, source_guid, subnet.port(from.port).guid);
  put(path, destination_guid, subnet.port(to.port).guid);
  put(path, source_lid, from_lid);
  put(path, destination_lid, to_lid);
  put(path, reversible, both_ways);
  put(path, p_key, default_p_key);
  put(path, level, path_level);
  put(path, mtu, *path_mtu);
  put(path, rate, path_rate_code(*megabits));
  put(path, lifetime, from.id == to.id ? 0 : packet_lifetime);
}

/// Where ports have several LIDs, the paths that share no LID come first.
void add_paths(Search& search, const End& from, const End& to, std::size_t most) {
  const std::size_t limit = search.found.size() + most * bytes;
  for (unsigned shift = 0; shift < from.lid_count; ++shift) {
    for (unsigned i = 0; i < to.lid_count && search.found.size() < limit; ++i) {
      add_path(search, from, static_cast<Lid>(raw(from.first_lid) + (i + shift) % from.lid_count), to,
               static_cast<Lid>(raw(to.first_lid) + i));
    }
  }
}

}  // namespace

Status find_paths(Search& search) {
  constexpr std::uint16_t partition_bits = 0x7FFF;
  const std::vector<End> sources = matching_ends(search, source_fields);
  const std::vector<End> destinations = matching_ends(search, destination_fields);
  if ((sources.empty() && names(search, by_source_gid)) ||
      (destinations.empty() && names(search, by_destination_gid))) {
    return Status::InvalidGid;
  }
  if (names(search, by_p_key) && (get(search.wanted, p_key) & partition_bits) != partition_bits)
    return Status::Ok;
  if (sources.size() * destinations.size() * bytes > max_message_bytes) return Status::NoResources;

  const std::size_t asked = names(search, by_path_count) ? get(search.wanted, path_count) : 0;
  const std::size_t most = search.single ? 1 : (asked != 0 ? asked : path_count.max());
  for (const End& from : sources) {
    for (const End& to : destinations) add_paths(search, from, to, most);
    if (search.found.size() > max_message_bytes) return Status::NoResources;
  }
  return Status::Ok;
}

}  // namespace weft::ib
