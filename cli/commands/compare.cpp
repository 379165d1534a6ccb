#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/page_output.hpp"
#include "report/page/sheets.hpp"
#include "report/text/comparison.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_compare(const Command& weft) {
  struct Arguments {
    std::string fabric;
    analysis::ComparisonRequest request;
    std::string html;
  };
  const auto given = std::make_shared<Arguments>();
  const Command command = weft.subcommand("compare", "Verify engines and tables side by side");
  analysis::ComparisonRequest& request = given->request;
  const Fields own{fabric_argument(given->fabric),
                   analysis::engines_field(request.engines, "; without tables, Weft's own by default"),
                   {"tables",
                    &request.tables,
                    "A file or folder of tables, as for check, and perhaps a name for it",
                    {"NAME=PATH"}}};
  const Fields fields = own + fields_of(request.routing) + analysis::seed_field(request.judging.seed) +
                        fields_of(request.judging) + fields_of(request.site) + html_output(given->html);
  command.examples(
      "  weft compare fattree:radix=12,levels=3 --engines minhop,sssp,dfsssp\n"
      "  weft compare torus:dims=5x5 --engines weave,opensm:nue,opensm:lash,opensm:torus-2QoS\n"
      "  weft compare site.txt --engines dfsssp --tables today=/var/log/opensm-lfts.dump");
  command.on_run(fields, [given](const Console& console) {
    const Fabric fabric = load_infiniband(given->fabric);
    given->request.for_page = !given->html.empty();
    const std::vector<analysis::Contender> contenders = analysis::compare(fabric, given->request);
    return conclude(console, render(fabric, contenders), ExitStatus::Fine, given->html,
                    [&] { return page::comparison_sheet(fabric, contenders); });
  });
}

}  // namespace weft::cli
