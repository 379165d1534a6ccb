#include "sim/ib/emulator.hpp"

#include "topologies/locate.hpp"

namespace weft::ib {

Emulator::Emulator(Fabric fabric, const EmulatorOptions& options)
    : subnet_(std::move(fabric), options.lanes),
      driver_(subnet_, scheduler_, options.seed),
      default_port_(locate_end_port(subnet_.design(), options.attach)),
      fault_target_{subnet_, scheduler_, driver_.network(), default_port_, std::mt19937_64(~options.seed)} {
  if (options.keep_lids) subnet_.assign_design_lids();
  for (const std::string& fault : options.faults) {
    for (std::string& line : inject(fault)) initial_faults_.push_back(std::move(line));
  }
  if (options.ipoib) joins_ = std::make_unique<BroadcastJoins>(subnet_, scheduler_, driver_);
  if (options.no_manager) return;
  manager_ = std::make_unique<Manager>(subnet_, scheduler_, driver_,
                                       locate_end_port(subnet_.design(), options.manager_at),
                                       find_engine(options.engine), EngineOptions{.lanes = options.lanes});
  if (!options.route_on_demand || options.engine != default_engine) manager_->route_or_fail();
}

std::vector<std::string> Emulator::inject(const std::string& fault) {
  std::vector<std::string> lines = inject_fault(fault_target_, fault);
  if (manager_) manager_->settle();
  return lines;
}

}  // namespace weft::ib
