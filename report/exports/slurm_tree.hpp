// A fabric as Slurm's topology/tree plug-in wants it, before it is spelled in one of Slurm's files.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::exports {

using SlurmNames = std::set<std::string>;

struct SlurmSwitch {
  std::string name;
  bool has_nodes = false;  // else it has switches
  SlurmNames children;
  SlurmNames merged;  // the other switches that it stands for
  bool made_up = false;
};

struct SlurmTree {
  std::vector<SlurmSwitch> switches;  // children first
  std::vector<std::string> remarks;   // on what was left out
};

/// Names have no character that is syntax to Slurm. Throws InputError if no host has a name.
SlurmTree slurm_tree(const Fabric& fabric);

/// Slurm's host-list form: "node[01-03,07],login".
std::string slurm_host_list(const SlurmNames& names);

}  // namespace weft::exports
