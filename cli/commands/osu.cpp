#include <algorithm>

#include "cli/workload_flags.hpp"
#include "report/text/traffic.hpp"
#include "support/registry.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_osu(const Command& weft) {
  const auto fabric_name = std::make_shared<std::string>();
  const auto request = std::make_shared<analysis::OsuRequest>();
  const Command command = weft.subcommand("osu", "Predict the OSU Micro-Benchmarks");
  command.fabric(*fabric_name);
  command.option("BENCHMARK", request->benchmarks,
                 "All by default: " + registered_names(traffic::osu_benchmarks));
  command.option("-m,--message-size", request->sizes, "Sizes in bytes, up to 1073741824")
      .value_name("[MIN:]MAX");
  command.option("-W,--window-size", request->window, "Messages in flight in the bandwidth tests")
      .range(1, traffic::max_window);
  command.option("--fit", request->fit, "Fit the parameters to output measured on these hosts")
      .value_name("FILE")
      .repeatable();
  add_workload_flags(command, request->workload);
  for (const traffic::OsuCost& cost : traffic::osu_costs) {
    std::string flag = fmt::format("--{}", cost.name);
    std::ranges::replace(flag, '_', '-');
    command.option(flag, request->parameters.*cost.value, std::string(cost.meaning))
        .value_name("NUMBER")
        .range(cost.value == &traffic::OsuParameters::wire_factor ? 0.01 : 0, 1e6);
  }
  command.option("--eager-bytes", request->parameters.eager_bytes,
                 "The largest message sent without a handshake");
  command.examples(
      "  weft osu fattree:radix=36,levels=2 osu_alltoall --ranks 128 --placement random\n"
      "  weft osu site.txt --host-list 'node[00001,00020]' --fit latency.out --fit bw.out");
  command.on_run([fabric_name, request](const Console& console) {
    const Fabric fabric = load_fabric(*fabric_name);
    console.show(render(fabric, analysis::study_osu(fabric, *request)));
    return ExitStatus::Fine;
  });
}

}  // namespace weft::cli
