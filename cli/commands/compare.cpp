#include "cli/routing_flags.hpp"
#include "cli/view_flags.hpp"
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
  const Command command = weft.subcommand("compare", "Judge engines and tables side by side");
  command.fabric(given->fabric);
  add_engines_flag(command, given->request.engines, "all");
  command
      .option("--tables", given->request.tables,
              "A file or folder of tables, as for check, and perhaps a name for it")
      .repeatable()
      .value_name("NAME=PATH");
  add_engine_flags(command, given->request.routing);
  add_judge_flags(command, given->request.judging);
  add_html_flag(command, given->html);
  command.examples(
      "  weft compare fattree:radix=12,levels=3 --engines minhop,sssp,dfsssp\n"
      "  weft compare site.txt --engines dfsssp --tables today=/var/log/opensm-lfts.dump");
  command.on_run([given](const Console& console) {
    const Fabric fabric = load_fabric(given->fabric);
    page::PageFile page(given->html);
    given->request.for_page = page.wanted();
    const std::vector<analysis::Contender> contenders = analysis::compare(fabric, given->request);
    if (page.wanted()) page.write({page::comparison_sheet(fabric, contenders)});
    console.show(render(fabric, contenders));
    return ExitStatus::Fine;
  });
}

}  // namespace weft::cli
