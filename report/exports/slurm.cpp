// Slurm's topology.conf, and the topology.yaml that Slurm reads in its place since 25.05.
#include "report/exports/exports.hpp"
#include "report/exports/slurm_tree.hpp"
#include "support/log.hpp"

namespace weft::exports {
namespace {

struct SlurmSyntax {
  std::string_view opening;
  std::string_view entry;  // of the name, the key, the children and a comment
  std::string_view nodes_key;
  std::string_view switches_key;
};

std::string write_slurm_file(const Fabric& fabric, const SlurmSyntax& syntax) {
  const SlurmTree tree = slurm_tree(fabric);
  std::string text = "# Written by Weft, for TopologyPlugin=topology/tree.\n";
  for (const std::string& remark : tree.remarks) {
    warn(remark);
    text += fmt::format("# {}\n", remark);
  }
  text += syntax.opening;
  bool after_hardware = true;
  for (const SlurmSwitch& entry : tree.switches) {
    if (entry.made_up && after_hardware)
      text += "# No switch has all hosts below it. What follows is not hardware.\n";
    after_hardware = !entry.made_up;
    text +=
        fmt::format(fmt::runtime(syntax.entry), entry.name,
                    entry.has_nodes ? syntax.nodes_key : syntax.switches_key, slurm_host_list(entry.children),
                    entry.merged.empty() ? "" : "  # also " + slurm_host_list(entry.merged));
  }
  return text;
}

}  // namespace

std::string write_slurm_topology(const report::FabricView& view) {
  return write_slurm_file(view.fabric, {"", "SwitchName={} {}={}{}\n", "Nodes", "Switches"});
}

// The quotes keep names such as "no" and "007" text.
std::string write_slurm_yaml(const report::FabricView& view) {
  return write_slurm_file(view.fabric,
                          {"---\n- topology: infiniband\n  cluster_default: true\n  tree:\n    switches:\n",
                           "      - switch: \"{0}\"{3}\n        {1}: \"{2}\"\n", "nodes", "children"});
}

}  // namespace weft::exports
