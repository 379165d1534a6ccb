#include "analysis/benchmark_fields.hpp"
#include "cli/command.hpp"
#include "report/text/benchmarks.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_osu(const Command& weft) {
  const auto fabric_name = std::make_shared<std::string>();
  const auto request = std::make_shared<analysis::OsuRequest>();
  const Command command = weft.subcommand("osu", "Predict the OSU Micro-Benchmarks");
  const Fields fields = Fields{fabric_argument(*fabric_name)} + fields_of(*request);
  command.examples(
      "  weft osu fattree:radix=36,levels=2 osu_alltoall --ranks 128 --placement random\n"
      "  weft osu site.txt --host-list 'node[00001,00020]' --fit latency.out --fit bw.out");
  command.on_show(fields, [fabric_name, request] {
    const Fabric fabric = load_infiniband(*fabric_name);
    return render(fabric, analysis::study_osu(fabric, *request));
  });
}

}  // namespace weft::cli
