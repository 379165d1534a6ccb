#include "cli/command.hpp"
#include "report/text/fabric_info.hpp"
#include "support/output_fields.hpp"
#include "topologies/generator.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_info(const Command& weft) {
  struct Arguments {
    std::string fabric;
    bool all = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command info = weft.subcommand("info", "Show a fabric's counts, structure and anomalies");
  const Fields fields{fabric_argument(arguments->fabric), all_field(arguments->all)};
  std::string examples =
      "  weft info site.txt\n  weft info site.txt:names=node-name-map,fail_links=2%,seed=7\n";
  for (const generators::Generator& generator : generators::generators())
    examples += fmt::format("  weft info {}\n", generator.example);
  info.examples(examples);
  info.on_show(fields, [arguments] {
    return render(graphs::summarize(load_fabric(arguments->fabric)), arguments->all);
  });
}

}  // namespace weft::cli
