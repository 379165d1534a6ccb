#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "report/text/benchmarks.hpp"
#include "support/registry.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_nccl(const Command& weft) {
  const auto fabric_name = std::make_shared<std::string>();
  const auto request = std::make_shared<analysis::NcclRequest>();
  const Command command = weft.subcommand("nccl", "Predict the collectives of nccl-tests");
  const Fields own{
      fabric_argument(*fabric_name),
      {"COLLECTIVE", &request->benchmarks, "All by default: " + registered_names(traffic::nccl_benchmarks)},
      {"minbytes",
       &request->min_bytes,
       "The first size, such as 8 or 32M",
       {.kind = "SIZE", .flag = "-b,--minbytes"}},
      {"maxbytes",
       &request->max_bytes,
       "The last size, up to 1024G",
       {.kind = "SIZE", .flag = "-e,--maxbytes"}},
      {"stepfactor",
       &request->step_factor,
       "The factor between sizes",
       {.range = {2, 1024}, .flag = "-f,--stepfactor"}},
      {"sharp", &request->features.sharp, "Let an all-reduce use the fabric's switches for its sums"},
      {"no_pxn", &request->features.no_pxn,
       "Have an all-to-all change rails in the fabric, not in the machine"},
      {"fit", &request->fit, "Fit the parameters to output measured on these hosts", {"FILE"}},
      analysis::against_field(request->against)};
  Fields fields = own + analysis::fields_of(request->workload) + analysis::fields_of(request->machine) +
                  analysis::seed_field(request->workload.seed) + analysis::fields_of(request->parameters);
  field_of(fields, "host_list").form.excludes.emplace_back("placement");
  for (const traffic::NcclCost& cost : traffic::nccl_latencies)
    fields.push_back({std::string(cost.name),
                      &(request->parameters.*cost.value),
                      std::string(cost.meaning),
                      {.range = {0.01, 1e6}}});
  command.examples(
      "  weft nccl rail:rails=8,nodes=10 all_reduce_perf -b 32M -e 16G --ports-per-host 4\n"
      "  weft nccl rail:rails=8,nodes=128 --fit nccl-2-nodes.log --against nccl-10-nodes.log");
  command.on_show(fields, [fabric_name, request] {
    const Fabric fabric = load_infiniband(*fabric_name);
    return render(fabric, analysis::study_nccl(fabric, *request));
  });
}

}  // namespace weft::cli
