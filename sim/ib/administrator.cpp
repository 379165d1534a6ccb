#include "sim/ib/administrator.hpp"

#include <algorithm>

#include "sim/ib/node_agent.hpp"
#include "sim/ib/power_on.hpp"
#include "wire/ib/table_blocks.hpp"

namespace weft::ib {
namespace {

using Record = std::array<std::uint8_t, 112>;
using Offer = std::function<void(const Record&)>;

/// The end port whose records are being listed.
struct Subject {
  const AdministratorView& view;
  const Endpoint& endpoint;
  PortRef port = view.managed.in_subnet(endpoint.port);
  const Device& device = view.subnet.device(port.node);

  /// The ports that share its LID.
  IdRange<PortNumber> ports() const {
    return device.is_switch ? device.ports.ids() : IdRange<PortNumber>(raw(port.port), raw(port.port) + 1);
  }

  /// A record of its LID, the 16 bits of `key`, and an attribute at `offset`. Offers nothing without one.
  void offer(const Offer& take, unsigned key, std::size_t offset, Attribute attribute,
             std::uint32_t modifier) const {
    if (const auto block = read_attribute(view.subnet, port, attribute, modifier))
      take(record_of(key, offset, *block));
  }

  Record record_of(unsigned key, std::size_t offset, const Block& block) const {
    Record made{};
    put(made, record::lid, endpoint.address.lid);
    put(made, {16, 16}, key);
    std::ranges::copy(block, made.begin() + offset);
    return made;
  }
  Block read(Attribute attribute, std::uint32_t modifier = 0) const {
    return read_attribute(view.subnet, port, attribute, modifier).value();
  }
};

void list_nodes(const Subject& subject, const Offer& take) {
  Record made = subject.record_of(0, record::attribute_offset, subject.read(Attribute::NodeInfo));
  std::ranges::copy(subject.read(Attribute::NodeDescription), made.begin() + record::description_offset);
  take(made);
}

void list_ports(const Subject& subject, const Offer& take) {
  for (const PortNumber port : subject.ports()) {
    Block info = subject.read(Attribute::PortInfo, raw(port));
    put(info, port_info::m_key, 0);
    take(subject.record_of(raw(port) << 8, record::attribute_offset, info));
  }
}

void list_links(const Subject& subject, const Offer& take) {
  const Fabric& fabric = subject.view.managed.fabric;
  for (const PortNumber port : subject.ports()) {
    const auto peer = fabric.peer({subject.endpoint.port.node, port});
    if (!peer) continue;
    Record made = subject.record_of(raw(port) << 8 | raw(peer->port), record::attribute_offset, {});
    put(made, link_record::to_lid, fabric.node(peer->node).address(peer->port).lid);
    take(made);
  }
}

void list_switches(const Subject& subject, const Offer& take) {
  subject.offer(take, 0, record::attribute_offset, Attribute::SwitchInfo, 0);
}

void list_forwarding(const Subject& subject, const Offer& take) {
  for (unsigned block = 0; block < subject.device.forwarding.size() / Block().size(); ++block) {
    subject.offer(take, block, record::block_offset, Attribute::LinearForwardingTable, block);
  }
}

void list_multicast(const Subject& subject, const Offer& take) {
  const Lid top = get<Lid>(subject.device.switch_info, switch_info::multicast_top);
  for (const std::uint32_t modifier : multicast_modifiers(top, subject.device.ports.size() - 1)) {
    const auto block = MulticastBlock::of(modifier);
    subject.offer(take, block.position << 12 | block.number, record::block_offset,
                  Attribute::MulticastForwardingTable, modifier);
  }
}

void list_managers(const Subject& subject, const Offer& take) {
  if (subject.endpoint.address.lid != subject.view.manager_lid) return;
  take(subject.record_of(0, record::attribute_offset, subject.view.sm_information));
}

void list_guids(const Subject& subject, const Offer& take) {
  subject.offer(take, 0, record::block_offset, Attribute::GuidInfo, 0);
}

void list_lane_maps(const Subject& subject, const Offer& take) {
  if (!subject.device.is_switch)
    return subject.offer(take, 0, record::block_offset, Attribute::SlToVlTable, 0);
  for (const PortNumber in : subject.ports()) {
    for (const PortNumber out : subject.ports()) {
      const unsigned key = sl_to_vl::modifier(in, out);
      subject.offer(take, key, record::block_offset, Attribute::SlToVlTable, key);
    }
  }
}

void list_arbitration(const Subject& subject, const Offer& take) {
  for (const PortNumber port : subject.ports()) {
    for (const unsigned block : {1, 3}) {
      subject.offer(take, raw(port) << 8 | block, record::block_offset, Attribute::VlArbitrationTable,
                    block << 16 | raw(port));
    }
  }
}

void list_p_keys(const Subject& subject, const Offer& take) {
  for (const PortNumber port : subject.ports()) {
    const Offer with_port = [&](Record made) {
      made[record::attribute_offset] = raw(port);
      take(made);
    };
    for (unsigned block = 0; block < capacity::p_keys / 32; ++block) {
      subject.offer(with_port, block, record::block_offset, Attribute::PKeyTable, raw(port) << 16 | block);
    }
  }
}

void list_nothing(const Subject& /*subject*/, const Offer& /*take*/) {}

struct RecordKind {
  RecordType type;
  std::size_t bytes;                 // padded to eight
  std::vector<unsigned> components;  // the widths of the fields that a query can name, in order
  void (*list)(const Subject&, const Offer&);
};

const RecordKind* find_kind(RecordType type) {
  static const std::vector<RecordKind> kinds{
      {RecordType::Node, 112, {16, 16, 8, 8, 8, 8, 64, 64, 64, 16, 16, 32, 8, 24, 512}, list_nodes},
      {RecordType::PortInfo,
       72,
       {16, 8, 8, 64, 64, 16, 16, 32, 16, 16, 8,  8,  8,  8, 4, 4, 4, 4, 2, 3, 3, 4,  4, 4,  4,  4, 4, 8, 8,
        8,  4, 4, 3,  5,  4,  1,  1,  1,  1,  16, 16, 16, 8, 1, 2, 5, 3, 5, 4, 4, 16, 8, 24, 16, 4, 4, 3, 5},
       list_ports},
      {RecordType::Link, 8, {16, 8, 8, 16}, list_links},
      {RecordType::SwitchInfo, 24, {16}, list_switches},
      {RecordType::LinearForwarding, 72, {16, 16}, list_forwarding},
      {RecordType::SmInfo, 32, {16, 16, 64, 64, 32, 4, 4}, list_managers},
      {RecordType::GuidInfo, 72, {16, 8, 8, 32, 64}, list_guids},
      {RecordType::SlToVl, 16, {16, 8, 8}, list_lane_maps},
      {RecordType::VlArbitration, 72, {16, 8, 8}, list_arbitration},
      {RecordType::PKey, 72, {16, 16, 8}, list_p_keys},
      {RecordType::Path, path_record::bytes, {}, nullptr},
      {RecordType::MulticastForwarding, 72, {16, 4, 3, 9}, list_multicast},
      {RecordType::MulticastMember, 56, {}, list_nothing},
      {RecordType::Service, 176, {}, list_nothing},
      {RecordType::Subscription, 64, {}, list_nothing}};
  const auto found = std::ranges::find(kinds, type, &RecordKind::type);
  return found == kinds.end() ? nullptr : &*found;
}

/// The bits that must match the query, apart from the leading LID. A port may have more capabilities than the
/// query asks for.
Record compared_bits(const RecordKind& kind, const Search& search) {
  constexpr std::size_t capabilities = 7, options = 2;
  Record bits{};
  unsigned offset = 0;
  for (std::size_t i = 0; i < kind.components.size(); offset += kind.components[i++]) {
    const bool port_info = kind.type == RecordType::PortInfo;
    if (i == 0 || (search.components >> i & 1) == 0 || (port_info && i == options)) continue;
    for (unsigned bit = offset; bit < offset + kind.components[i]; ++bit) {
      put(bits, {bit, 1}, !port_info || i != capabilities || get<bool>(search.wanted, {bit, 1}));
    }
  }
  return bits;
}

Status find_records(const RecordKind& kind, Search& search) {
  if (kind.type == RecordType::Path) return find_paths(search);
  const Record bits = compared_bits(kind, search);
  const Offer take = [&](const Record& candidate) {
    for (std::size_t i = 0; i < kind.bytes; ++i) {
      if (((candidate[i] ^ search.wanted[i]) & bits[i]) != 0) return;
    }
    search.found.insert(search.found.end(), candidate.begin(), candidate.begin() + kind.bytes);
  };
  const Fabric& fabric = search.view.managed.fabric;
  const bool by_lid = (search.components & 1) != 0;
  const auto owner = fabric.find_endpoint(get<Lid>(search.wanted, record::lid));
  for (const EndpointId id : fabric.graph().endpoints().ids()) {
    if (!by_lid || id == owner) kind.list({search.view, fabric.graph().endpoints()[id]}, take);
    if (search.found.size() > max_message_bytes) return Status::NoResources;
  }
  return Status::Ok;
}

Status describe_class(Search& search) {
  search.found.resize(mad_bytes);
  const Bytes info = Bytes(search.found).subspan(sa::data_offset);
  put(info, class_port_info::base_version, 1);
  put(info, class_port_info::class_version, sa::class_version);
  put(info, class_port_info::response_time, packet_lifetime);
  return Status::Ok;
}

Status run(Search& search, const Mad& query) {
  if (!search.single && method_of(query) != Method::GetTable) return Status::BadAttribute;
  if (search.single && get(query, header::attribute) == class_port_info::attribute)
    return describe_class(search);
  const RecordKind* kind = find_kind(get<RecordType>(query, header::attribute));
  if (kind == nullptr) return Status::BadAttribute;
  put(search.found, sa::record_words, kind->bytes / 8);
  const Status status = find_records(*kind, search);
  if (status != Status::Ok || !search.single) return status;
  const std::size_t count = (search.found.size() - sa::data_offset) / kind->bytes;
  if (count == 0) return Status::NoRecords;
  return count == 1 ? Status::Ok : Status::TooManyRecords;
}

}  // namespace

std::vector<std::uint8_t> answer_query(const AdministratorView& view, const Mad& query) {
  Search search{view,
                ConstBytes(query).subspan(sa::data_offset),
                get(query, sa::components),
                {query.begin(), query.begin() + mad_header_bytes},
                method_of(query) == Method::Get};
  std::vector<std::uint8_t>& response = search.found;
  response.resize(sa::data_offset);
  const Status status = run(search, query);
  turn_into_response(response, status);
  put(response, sa::components, search.components);
  if (status != Status::Ok) response.resize(sa::data_offset);
  if (status == Status::Ok && !search.single) {
    put(response, rmpp::active, true);
  } else {
    response.resize(mad_bytes);
  }
  return std::move(response);
}

}  // namespace weft::ib
