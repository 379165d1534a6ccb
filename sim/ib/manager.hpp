// The built-in subnet manager. It reads and writes the devices' state directly, not by packets, so it brings
// any fabric up in the time that routing takes. To other programs it is a master at its port like any other.
#pragma once

#include <optional>

#include "routing/engine.hpp"
#include "sim/ib/driver.hpp"

namespace weft::ib {

/// What the manager's last sweep reached and routed.
struct ManagedFabric {
  Fabric fabric;
  PathLevels levels;
  IdVector<NodeId, NodeId> device_of;  // from the nodes of `fabric` to those of the subnet

  PortRef in_subnet(PortRef port) const { return {device_of[port.node], port.port}; }
};

class Manager {
 public:
  /// Brings the subnet up, and again shortly after each change of a link. Throws JobFailure if the engine
  /// cannot route it; later on, minhop steps in with a warning.
  Manager(Subnet& subnet, Scheduler& scheduler, Driver& driver, PortRef port, const Engine& engine,
          EngineOptions options);
  Manager(const Manager&) = delete;
  Manager& operator=(const Manager&) = delete;

  /// Deals with changed links now, if there are any.
  void settle();

 private:
  ManagedFabric sweep(const Engine& engine);
  void serve(MadClass mad_class);
  Message answer(const Message& request);
  Block sm_information();

  Subnet& subnet_;
  Scheduler& scheduler_;
  Driver& driver_;
  PortRef port_;
  Engine engine_;
  EngineOptions options_;
  std::uint32_t activity_ = 0;
  std::optional<Scheduler::Timer> next_sweep_;
  ManagedFabric managed_;
};

}  // namespace weft::ib
