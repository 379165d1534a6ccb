#include "cli/command.hpp"
#include "report/text/fabric_diff.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_diff(const Command& weft) {
  struct Arguments {
    std::string expected;
    std::string actual;
    std::string match = "auto";
    bool ignore_ports = false;
    bool strict = false;
    bool all = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command =
      weft.subcommand("diff", "Name the cabling differences of two fabrics; status 1 if any");
  const Fields fields{
      {"EXPECTED",
       &arguments->expected,
       "The earlier capture, or the plan: a file or a spec",
       {.kind = "FABRIC", .required = true}},
      {"ACTUAL", &arguments->actual, "The fabric to compare with it", {.kind = "FABRIC", .required = true}},
      {"match",
       &arguments->match,
       "Match nodes by GUID, or as a design: by name and cabling",
       {.kind = "HOW", .choices = {"auto", "guid", "design"}}},
      {"ignore_ports", &arguments->ignore_ports, "Accept any ports for a cable between the right nodes"},
      {"strict", &arguments->strict, "Changed LIDs, names and hardware give status 1 too"},
      {"all", &arguments->all, "List every case, not only the first few"}};
  command.examples(
      "  weft diff monday.txt friday.txt\n"
      "  weft diff fattree:radix=40,nodes=320,rate=HDR site.txt\n"
      "  weft diff plan.net site.txt --ignore-ports\n");
  command.on_run(fields, [arguments](const Console& console) {
    const compare::MatchBy match = arguments->match == "auto"   ? compare::MatchBy::Automatic
                                   : arguments->match == "guid" ? compare::MatchBy::Guid
                                                                : compare::MatchBy::Design;
    const Fabric expected = load_fabric(arguments->expected);
    const compare::FabricDiff difference =
        compare::diff(expected, load_fabric(arguments->actual), {match, arguments->ignore_ports});
    console.show(render(difference, arguments->all));
    return status_if(arguments->strict ? difference.empty() : difference.cabling_differences() == 0);
  });
}

}  // namespace weft::cli
