#include "analysis/benchmark_fields.hpp"
#include "cli/command.hpp"
#include "report/text/benchmarks.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_nccl(const Command& weft) {
  const auto fabric_name = std::make_shared<std::string>();
  const auto request = std::make_shared<analysis::NcclRequest>();
  const Command command = weft.subcommand("nccl", "Predict the collectives of nccl-tests");
  const Fields fields = Fields{fabric_argument(*fabric_name)} + fields_of(*request);
  command.examples(
      "  weft nccl rail:rails=8,nodes=10 all_reduce_perf -b 32M -e 16G --ports-per-host 4\n"
      "  weft nccl rail:rails=8,nodes=128 --fit nccl-2-nodes.log --against nccl-10-nodes.log");
  command.on_show(fields, [fabric_name, request] {
    const Fabric fabric = load_infiniband(*fabric_name);
    return render(fabric, analysis::study_nccl(fabric, *request));
  });
}

}  // namespace weft::cli
