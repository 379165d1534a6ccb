#include "analysis/benchmark_fields.hpp"

#include "analysis/request_fields.hpp"
#include "support/registry.hpp"

namespace weft::analysis {

Fields fields_of(OsuRequest& request) {
  const Fields own{
      {"BENCHMARK", &request.benchmarks, "All by default: " + registered_names(traffic::osu_benchmarks)},
      {"message_size",
       &request.sizes,
       "Sizes in bytes, up to 1073741824",
       {.kind = "[MIN:]MAX", .flag = "-m,--message-size"}},
      {"window_size",
       &request.window,
       "Messages in flight in the bandwidth tests",
       {.range = {1, traffic::max_window}, .flag = "-W,--window-size"}},
      {"ranks_per_port",
       &request.ranks_per_port,
       "Consecutive ranks that share a port; 1 by default",
       {.range = {1, traffic::max_gpu_sharing}}},
      {"fit", &request.fit, "Fit the parameters to output measured on these hosts", {"FILE"}},
      against_field(request.against)};
  Fields fields = own + fields_of(request.workload) + seed_field(request.workload.seed);
  field_of(fields, "host_list").form.excludes.emplace_back("placement");
  for (const traffic::OsuCost& cost : traffic::osu_costs) {
    const double least = cost.value == &traffic::OsuParameters::wire_factor ? 0.01 : 0;
    fields.push_back({std::string(cost.name),
                      &(request.parameters.*cost.value),
                      std::string(cost.meaning),
                      {.range = {least, 1e6}}});
  }
  fields.push_back(
      {"eager_bytes", &request.parameters.eager_bytes, "The largest message sent without a handshake"});
  fields.push_back({"bruck_bytes", &request.parameters.bruck_bytes,
                    "The largest message that an all-to-all sends by Bruck's algorithm"});
  return fields;
}

Fields fields_of(NcclRequest& request) {
  const Fields own{
      {"COLLECTIVE", &request.benchmarks, "All by default: " + registered_names(traffic::nccl_benchmarks)},
      {"minbytes",
       &request.min_bytes,
       "The first size, such as 8 or 32M",
       {.kind = "SIZE", .flag = "-b,--minbytes"}},
      {"maxbytes",
       &request.max_bytes,
       "The last size, up to 1024G",
       {.kind = "SIZE", .flag = "-e,--maxbytes"}},
      {"stepfactor",
       &request.step_factor,
       "The factor between sizes",
       {.range = {2, 1024}, .flag = "-f,--stepfactor"}},
      {"sharp", &request.features.sharp, "Let an all-reduce use the fabric's switches for its sums"},
      {"no_pxn", &request.features.no_pxn,
       "Have an all-to-all change rails in the fabric, not in the machine"},
      {"fit", &request.fit, "Fit the parameters to output measured on these hosts", {"FILE"}},
      against_field(request.against)};
  Fields fields = own + fields_of(request.workload) + fields_of(request.machine) +
                  seed_field(request.workload.seed) + fields_of(request.parameters);
  field_of(fields, "host_list").form.excludes.emplace_back("placement");
  for (const traffic::NcclCost& cost : traffic::nccl_latencies)
    fields.push_back({std::string(cost.name),
                      &(request.parameters.*cost.value),
                      std::string(cost.meaning),
                      {.range = {0.01, 1e6}}});
  return fields;
}

}  // namespace weft::analysis
