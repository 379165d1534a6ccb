// The built-in subnet manager. It reads and writes the devices' state directly, not by packets, so it brings
// any fabric up in the time that routing takes. To other programs it is a master at its port like any other.
#pragma once

#include <future>
#include <memory>
#include <optional>

#include "routing/engine.hpp"
#include "sim/ib/driver.hpp"

namespace weft {
struct Repair;
struct RoutedFabric;
}  // namespace weft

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
  /// Gives ports their LIDs and makes links active; the tables follow by one of the calls below. Shortly
  /// after each change of a link, it does all of that again by itself, and repairs the routing.
  Manager(Subnet& subnet, Scheduler& scheduler, Driver& driver, PortRef port, const Engine& engine,
          EngineOptions options);
  Manager(const Manager&) = delete;
  Manager& operator=(const Manager&) = delete;

  /// Programs the tables. Throws JobFailure if the engine cannot route. The calls below fall back to minhop.
  void route_or_fail();
  /// Deals with changed links, and programs the tables if they are still to come.
  void settle();
  /// The same, but only if the tables are still to come.
  void await_routes();
  /// Whether the tables are programmed. If not, another thread starts or goes on computing them.
  bool poll_routes();

 private:
  ManagedFabric sweep();
  void start_routing(const Engine& engine, std::launch when);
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
  bool routed_ = false;
  ManagedFabric managed_;
  std::future<std::shared_ptr<Repair>> routing_;
  std::shared_ptr<const RoutedFabric> programmed_;  // by `engine_`
  bool is_falling_back_ = false;
};

}  // namespace weft::ib
