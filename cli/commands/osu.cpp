#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "report/text/benchmarks.hpp"
#include "support/registry.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_osu(const Command& weft) {
  const auto fabric_name = std::make_shared<std::string>();
  const auto request = std::make_shared<analysis::OsuRequest>();
  const Command command = weft.subcommand("osu", "Predict the OSU Micro-Benchmarks");
  const Fields own{
      fabric_argument(*fabric_name),
      {"BENCHMARK", &request->benchmarks, "All by default: " + registered_names(traffic::osu_benchmarks)},
      {"message_size",
       &request->sizes,
       "Sizes in bytes, up to 1073741824",
       {.kind = "[MIN:]MAX", .flag = "-m,--message-size"}},
      {"window_size",
       &request->window,
       "Messages in flight in the bandwidth tests",
       {.range = {1, traffic::max_window}, .flag = "-W,--window-size"}},
      {"ranks_per_port",
       &request->ranks_per_port,
       "Consecutive ranks that share a port; 1 by default",
       {.range = {1, traffic::max_gpu_sharing}}},
      {"fit", &request->fit, "Fit the parameters to output measured on these hosts", {"FILE"}},
      analysis::against_field(request->against)};
  Fields fields = own + fields_of(request->workload) + analysis::seed_field(request->workload.seed);
  field_of(fields, "host_list").form.excludes.emplace_back("placement");
  for (const traffic::OsuCost& cost : traffic::osu_costs) {
    const double least = cost.value == &traffic::OsuParameters::wire_factor ? 0.01 : 0;
    fields.push_back({std::string(cost.name),
                      &(request->parameters.*cost.value),
                      std::string(cost.meaning),
                      {.range = {least, 1e6}}});
  }
  fields.push_back(
      {"eager_bytes", &request->parameters.eager_bytes, "The largest message sent without a handshake"});
  fields.push_back({"bruck_bytes", &request->parameters.bruck_bytes,
                    "The largest message that an all-to-all sends by Bruck's algorithm"});
  command.examples(
      "  weft osu fattree:radix=36,levels=2 osu_alltoall --ranks 128 --placement random\n"
      "  weft osu site.txt --host-list 'node[00001,00020]' --fit latency.out --fit bw.out");
  command.on_show(fields, [fabric_name, request] {
    const Fabric fabric = load_infiniband(*fabric_name);
    return render(fabric, analysis::study_osu(fabric, *request));
  });
}

}  // namespace weft::cli
