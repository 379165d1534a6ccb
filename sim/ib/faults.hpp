// Faults, written as KIND[:key=value,...]. docs/infiniband-faults.md lists them.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "sim/ib/network.hpp"

namespace weft::ib {

struct FaultSyntax {
  std::string_view name;
  std::string_view keys;  // blank-separated; each also takes "after"
};

std::vector<FaultSyntax> fault_kinds();

/// Refuses an unknown kind or key. The values can only be checked against a fabric.
void check_fault(const std::string& spec);

/// What faults act on.
struct FaultTarget {
  Subnet& subnet;
  Scheduler& scheduler;
  Network& network;
  PortRef spared;  // its node is never chosen at random
  std::mt19937_64 random;
  unsigned repairs = 0;  // a repair ends the faults that were still to come
};

/// Applies the fault, at once or after the packets that it names, and returns a line for each node or
/// link that it affects. Throws InputError, having changed nothing. `target` must outlive the fault.
std::vector<std::string> inject_fault(FaultTarget& target, const std::string& spec);

}  // namespace weft::ib
