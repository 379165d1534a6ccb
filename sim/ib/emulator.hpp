#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/ib/broadcast_joins.hpp"
#include "sim/ib/faults.hpp"
#include "sim/ib/manager.hpp"

namespace weft::ib {

struct EmulatorOptions {
  std::string attach;  // where programs attach unless they say; see `locate_end_port`
  bool no_manager = false;
  bool keep_lids = false;  // without a manager: ports start with the fabric's LIDs instead of none
  bool ipoib = false;      // without a manager: hosts join their broadcast group once one brings them up
  std::string manager_at;
  std::string engine{default_engine};
  unsigned lanes = 8;
  /// Delays routing until `poll_routes`, `await_routes` or a link change. Only the default engine is delayed,
  /// because any other may fail, and that must be reported at the start.
  bool route_on_demand = false;
  std::vector<std::string> faults;
  std::uint64_t seed = 1;

  bool operator==(const EmulatorOptions&) const = default;
};

/// A fabric that answers management packets. One thread at a time may use it.
class Emulator {
 public:
  /// Powers the fabric on, applies the faults and lets the manager, if any, bring it up.
  Emulator(Fabric fabric, const EmulatorOptions& options = {});
  Emulator(const Emulator&) = delete;
  Emulator& operator=(const Emulator&) = delete;

  Subnet& subnet() { return subnet_; }
  Scheduler& scheduler() { return scheduler_; }
  Driver& driver() { return driver_; }
  PortRef default_port() const { return default_port_; }

  /// As `inject_fault`. The manager has dealt with an immediate fault when this returns.
  std::vector<std::string> inject(const std::string& fault);
  /// As `Manager::poll_routes`; true without a manager.
  bool poll_routes() { return !manager_ || manager_->poll_routes(); }
  /// Returns when the manager, if there is one, has programmed the tables.
  void await_routes() {
    if (manager_) manager_->await_routes();
  }

  /// The lines that `inject` returned for the faults in the options.
  const std::vector<std::string>& initial_faults() const { return initial_faults_; }

 private:
  Scheduler scheduler_;
  Subnet subnet_;
  Driver driver_;
  PortRef default_port_;
  FaultTarget fault_target_;
  std::vector<std::string> initial_faults_;
  std::unique_ptr<Manager> manager_;
  std::unique_ptr<BroadcastJoins> joins_;
};

}  // namespace weft::ib
