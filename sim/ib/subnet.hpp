// The changing state of an emulated fabric: what its devices hold in their registers, and where the cables
// are.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/ib/scheduler.hpp"
#include "topologies/fabric.hpp"
#include "wire/ib/attributes.hpp"

namespace weft::ib {

enum class Counter : std::uint8_t {
  SymbolErrors,
  LinkDowns,
  ReceiveErrors,
  RelayErrors,
  Discards,
  SentWords,
  ReceivedWords,
  SentPackets,
  ReceivedPackets,
  Count
};

/// A cable as one of its ends sees it.
struct Plug {
  PortRef peer;
  LinkRate limit;  // the best that the cable carries
  bool broken = false;
};

struct Port {
  Block info{};  // PortInfo
  Guid guid{};
  std::optional<Plug> plug;
  LinkRate rate;  // while the link is up
  bool fdr10_supported = false;
  bool fdr10_enabled = false;
  std::array<std::uint64_t, raw(Counter::Count)> counters{};

  PortState state() const { return get<PortState>(info, port_info::state); }
  bool linked() const { return plug && state() != PortState::Down; }
  PortAddress address() const {
    return {guid, get<Lid>(info, port_info::lid), get<std::uint8_t>(info, port_info::lmc)};
  }
  bool owns(Lid lid) const;
  std::uint64_t& counter(Counter which) { return counters[raw(which)]; }
};

struct Device {
  Guid guid{};
  std::uint32_t vendor_id = 0;
  std::uint16_t device_id = 0;
  bool is_switch = false;
  bool silent = false;  // its management agents are dead; a switch still forwards by LID
  IdVector<PortNumber, Port> ports;
  std::uint64_t open_trap = 0;  // the transaction of a trap that is not yet repressed
  Scheduler::Timer next_trap;   // when it is sent again

  Block switch_info{};
  std::vector<PortNumber> forwarding;  // by LID, in whole blocks
  // What a subnet manager has written; the rest has its value from power-on.
  std::vector<std::uint64_t> sl_to_vl;
  std::unordered_map<std::uint64_t, Block> table_blocks;
};

class Subnet {
 public:
  /// Called when the link of a cable comes up or goes down.
  using LinkObserver = std::function<void(const Cable&, bool up)>;
  /// Called when an end port becomes Active, or is told while Active to register with its manager again.
  using ClientObserver = std::function<void(PortRef)>;

  /// Called when a packet has changed a block of a switch's LFT, with the LIDs whose entries it changed.
  using TableObserver = std::function<void(NodeId, const std::vector<Lid>&)>;

  /// As after power-on: links are trained, and nothing has a LID or a route.
  Subnet(Fabric design, unsigned lanes);

  const Fabric& design() const { return design_; }
  const IdVector<NodeId, Device>& devices() const { return devices_; }
  Device& device(NodeId id) { return devices_[id]; }
  const Device& device(NodeId id) const { return devices_[id]; }
  Port& port(PortRef at) { return devices_[at.node].ports[at.port]; }
  const Port& port(PortRef at) const { return devices_[at.node].ports[at.port]; }

  /// The port that holds the address of `at`: port 0 of a switch, else `at` itself.
  PortRef end_port(PortRef at) const {
    return devices_[at.node].is_switch ? PortRef{at.node, management_port} : at;
  }
  Lid lid_of(PortRef at) const { return port(end_port(at)).address().lid; }
  /// The port by which a switch sends to `destination`; nothing if its table has none.
  std::optional<PortNumber> next_port(NodeId at, Lid destination) const;

  /// The cables whose link is up, at their active rates, each with its lower end first.
  std::vector<Cable> links() const;
  /// The links that packets from `start` can reach. Adapters pass nothing on.
  std::vector<Cable> links_reached_from(PortRef start) const;

  /// Gives each port the LID and LMC that the design has for it.
  void assign_design_lids();

  /// Takes the link down and, if the cable is whole and neither port is disabled, up again uninitialised.
  void retrain(PortRef at);
  /// Plugs a cable into two ports, in the place of what was there.
  void plug(const Cable& cable, bool broken = false);
  void observe_links(LinkObserver observer) { observers_.push_back(std::move(observer)); }
  void observe_clients(ClientObserver observer) { client_observer_ = std::move(observer); }
  void wake_clients(PortRef end_port) const {
    if (client_observer_) client_observer_(end_port);
  }
  void observe_tables(TableObserver observer) { table_observer_ = std::move(observer); }
  void announce_entries(NodeId at, const std::vector<Lid>& lids) const {
    if (table_observer_ && !lids.empty()) table_observer_(at, lids);
  }

 private:
  void take_down(PortRef at);
  void bring_up(PortRef at);
  Cable link_at(PortRef at) const;
  void announce(const Cable& cable, bool up);

  Fabric design_;
  IdVector<NodeId, Device> devices_;
  std::vector<LinkObserver> observers_;
  ClientObserver client_observer_;
  TableObserver table_observer_;
};

}  // namespace weft::ib
