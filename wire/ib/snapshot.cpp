// The memory holds a header, a count for each port, the ports and the nodes. Programs read it without a lock,
// and discard what they read if the generation has moved meanwhile. They may see it half written, so every
// index is checked. The emulator takes only counts from it.
#include "wire/ib/snapshot.hpp"

#include <algorithm>
#include <atomic>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wire/ib/attributes.hpp"

namespace weft::ib {

struct Snapshot::Header {
  std::uint64_t generation;  // odd while published
  std::uint64_t news;
  std::uint32_t nodes;
  std::uint32_t ports;

  std::size_t total_bytes() const {
    return sizeof *this + ports * (sizeof(std::uint64_t) + sizeof(Port)) + nodes * sizeof(Node);
  }
};

struct Snapshot::Walk {
  Place arrival;
  std::size_t ports_passed = 0;
  std::array<std::uint32_t, std::size_t{2} * max_directed_hops> ports{};
};

static_assert(mellanox_port_info::fdr10_active.end_byte() <= sizeof(Snapshot::Port::mellanox_info));

Snapshot::Snapshot(std::uint32_t nodes, std::uint32_t ports)
    : descriptor_(::memfd_create("weft-snapshot", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  const Header header{.nodes = nodes, .ports = ports};
  if (::ftruncate(descriptor_, static_cast<off_t>(header.total_bytes())) == 0 &&
      ::fcntl(descriptor_, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
    map(descriptor_, nodes, ports);
  if (header_ != nullptr) {
    *header_ = header;
  } else {
    ::close(descriptor_);
    descriptor_ = -1;
  }
}

Snapshot::Snapshot(int descriptor) {
  Header header{};
  struct stat file {};
  if (::pread(descriptor, &header, sizeof header, 0) == sizeof header && ::fstat(descriptor, &file) == 0 &&
      static_cast<std::size_t>(file.st_size) == header.total_bytes())
    map(descriptor, header.nodes, header.ports);
  ::close(descriptor);
}

Snapshot::~Snapshot() {
  const Header sizes{.nodes = static_cast<std::uint32_t>(nodes_.size()),
                     .ports = static_cast<std::uint32_t>(ports_.size())};
  if (header_ != nullptr) ::munmap(header_, sizes.total_bytes());
  if (descriptor_ >= 0) ::close(descriptor_);
}

void Snapshot::map(int descriptor, std::uint32_t nodes, std::uint32_t ports) {
  void* memory = ::mmap(nullptr, Header{.nodes = nodes, .ports = ports}.total_bytes(), PROT_READ | PROT_WRITE,
                        MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) return;
  header_ = static_cast<Header*>(memory);
  round_trips_ = {reinterpret_cast<std::uint64_t*>(header_ + 1), ports};
  ports_ = {reinterpret_cast<Port*>(round_trips_.data() + ports), ports};
  nodes_ = {reinterpret_cast<Node*>(ports_.data() + ports), nodes};
}

bool Snapshot::is_published() const { return std::atomic_ref(header_->generation).load() % 2 == 1; }

void Snapshot::set_published(bool published) {
  if (published != is_published()) ++std::atomic_ref(header_->generation);
}

bool Snapshot::take_news() { return std::atomic_ref(header_->news).exchange(0) != 0; }

std::uint64_t Snapshot::take_round_trips(std::size_t port) {
  const std::atomic_ref count(round_trips_[port]);
  return count.load() == 0 ? 0 : count.exchange(0);
}

std::optional<std::size_t> Snapshot::index_of(Place place) const {
  if (place.node >= nodes_.size() || place.port >= nodes_[place.node].port_count) return std::nullopt;
  const std::size_t index = std::size_t{nodes_[place.node].first_port} + place.port;
  return index < ports_.size() ? std::optional(index) : std::nullopt;
}

bool Snapshot::is_switch(Place place) const {
  return get<NodeType>(nodes_[place.node].info, node_info::type) == NodeType::Switch;
}

/// Fills in the packet's return path. Nothing if the route ends early.
std::optional<Snapshot::Walk> Snapshot::follow(Place from, Mad& mad) const {
  const std::size_t hops = get(mad, smp::hop_count);
  if (hops > max_directed_hops || !index_of(from)) return std::nullopt;
  Walk walk{from};
  for (std::size_t hop = 1; hop <= hops; ++hop) {
    const Place out{walk.arrival.node, mad[smp::initial_path + hop]};
    const auto near = index_of(out);
    if (!near || !(is_switch(out) || (hop == 1 && out.port == from.port))) return std::nullopt;
    walk.arrival = ports_[*near].peer;
    const auto far = index_of(walk.arrival);
    if (!far || walk.arrival.port == 0) return std::nullopt;
    mad[smp::return_path + hop] = walk.arrival.port;
    for (const std::size_t port : {*near, *far}) walk.ports[walk.ports_passed++] = port;
  }
  return walk;
}

std::optional<Block> Snapshot::read(Place arrival, Attribute attribute, std::uint32_t modifier) const {
  const Node& node = nodes_[arrival.node];
  const std::uint32_t end_port = is_switch(arrival) ? 0 : arrival.port;
  if (attribute == Attribute::NodeDescription) return node.description;
  if (attribute == Attribute::SwitchInfo && is_switch(arrival)) return node.switch_info;
  if (attribute == Attribute::PortInfo) modifier &= ~port_info::extended_speeds_modifier;
  const auto index =
      index_of({arrival.node, modifier == 0 || attribute == Attribute::NodeInfo ? end_port : modifier});
  if (!index) return std::nullopt;
  const Port& port = ports_[*index];
  Block block{};
  if (attribute == Attribute::NodeInfo) {
    block = node.info;
    put(block, node_info::port_guid, port.guid);
    put(block, node_info::local_port, arrival.port);
  } else if (attribute == Attribute::PortInfo) {
    block = port.info;
    put(block, port_info::local_port, arrival.port);
  } else if (attribute == Attribute::MellanoxPortInfo) {
    std::ranges::copy(port.mellanox_info, block.begin());
  } else {
    return std::nullopt;
  }
  return block;
}

std::optional<Mad> Snapshot::answer(Place from, const Mad& request) {
  if (header_ == nullptr || !is_directed_get(request) || get(request, header::base_version) != 1 ||
      get(request, header::class_version) != 1 || get<bool>(request, smp::returning))
    return std::nullopt;
  const std::atomic_ref generation(header_->generation);
  const std::uint64_t before = generation.load();
  if (before % 2 == 0) return std::nullopt;
  Mad mad = request;
  const auto walk = follow(from, mad);
  if (!walk) return std::nullopt;
  const auto block =
      read(walk->arrival, get<Attribute>(mad, header::attribute), get<std::uint32_t>(mad, header::modifier));
  // Unlike a load, this cannot move before the reads above.
  if (!block || generation.fetch_add(0) != before) return std::nullopt;

  for (const std::uint32_t port : std::span(walk->ports).first(walk->ports_passed))
    ++std::atomic_ref(round_trips_[port]);
  std::atomic_ref(header_->news).store(1);
  set_smp_block(mad, *block);
  turn_into_response(mad, Status::Ok);
  put(mad, smp::hop_pointer, 0);
  return mad;
}

}  // namespace weft::ib
