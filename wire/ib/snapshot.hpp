// A copy of the fabric in memory that the emulator shares with its programs. From it a program answers the
// directed Gets of a scan by itself, so that no packet has to wake another process. The emulator withdraws
// the snapshot before anything in it changes, and adds the packets that were answered to its port counters.
#pragma once

#include <optional>
#include <span>

#include "wire/ib/mad.hpp"

namespace weft::ib {

class Snapshot {
 public:
  struct Place {
    std::uint32_t node = 0;
    std::uint32_t port = 0;
  };
  struct Node {
    Block info{};  // NodeInfo, less what depends on the port of arrival
    Block description{};
    Block switch_info{};
    std::uint32_t first_port = 0;  // the index of its port 0
    std::uint32_t port_count = 0;  // with port 0; zero if only the emulator may handle its packets
  };
  struct Port {
    Block info{};
    std::array<std::uint8_t, 16> mellanox_info{};  // the rest of that attribute is zero
    Guid guid{};
    Place peer;  // port 0 while the link is down
  };

  /// Makes an empty one, withdrawn.
  Snapshot(std::uint32_t nodes, std::uint32_t ports);
  /// Maps the emulator's, and takes over the descriptor.
  explicit Snapshot(int descriptor);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  /// The response to a packet sent from the end port `from`, which then counts as having crossed its links.
  /// Nothing if the emulator has to handle the packet.
  std::optional<Mad> answer(Place from, const Mad& request);

  // The emulator's side.

  /// Negative if there is no shared memory. The calls below are then not to be made.
  int descriptor() const { return descriptor_; }
  /// To be written only while it is withdrawn.
  std::span<Node> nodes() { return nodes_; }
  std::span<Port> ports() { return ports_; }
  bool is_published() const;
  void set_published(bool published);
  /// Whether a packet has been answered since the last call.
  bool take_news();
  /// How often, since the last call, the port has sent one packet and received one.
  std::uint64_t take_round_trips(std::size_t port);

 private:
  struct Header;
  struct Walk;

  void map(int descriptor, std::uint32_t nodes, std::uint32_t ports);
  std::optional<std::size_t> index_of(Place place) const;
  bool is_switch(Place place) const;
  std::optional<Walk> follow(Place from, Mad& mad) const;
  std::optional<Block> read(Place arrival, Attribute attribute, std::uint32_t modifier) const;

  int descriptor_ = -1;
  Header* header_ = nullptr;
  std::span<std::uint64_t> round_trips_;
  std::span<Port> ports_;
  std::span<Node> nodes_;
};

}  // namespace weft::ib
