#include "cli/command.hpp"
#include "report/text/fabric_diff.hpp"
#include "support/error.hpp"
#include "support/output_fields.hpp"
#include "topologies/compare/plan_file.hpp"
#include "topologies/formats/cable_list.hpp"

namespace weft::cli {

void declare_diff(const Command& weft) {
  struct Arguments {
    std::string expected;
    std::string actual;
    std::string match = "auto";
    bool ignore_ports = false;
    bool strict = false;
    bool all = false;
    std::vector<std::string> columns;
    std::optional<unsigned> phase;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command =
      weft.subcommand("diff", "Name the cabling differences of two fabrics; status 1 if any");
  const Fields fields{
      {"EXPECTED",
       &arguments->expected,
       "The earlier capture, or the plan: a file, a spec, a cable list or an NDT file",
       {.kind = "FABRIC", .required = true}},
      {"ACTUAL", &arguments->actual, "The fabric to compare with it", {.kind = "FABRIC", .required = true}},
      {"match",
       &arguments->match,
       "Match nodes by GUID, or as a design: by name and cabling",
       {.kind = "HOW", .choices = {"auto", "guid", "design"}}},
      {"ignore_ports", &arguments->ignore_ports, "Accept any ports for a cable between the right nodes"},
      {"strict", &arguments->strict, "Changed LIDs, names and hardware give status 1 too"},
      formats::columns_field(arguments->columns),
      {"phase",
       &arguments->phase,
       "Compare with a cable list as this phase leaves it",
       {.range = {1, UINT16_MAX}}},
      all_field(arguments->all)};
  command.examples(
      "  weft diff monday.txt friday.txt\n"
      "  weft diff fattree:radix=40,nodes=320,rate=HDR site.txt\n"
      "  weft diff plan.net site.txt --ignore-ports\n");
  command.on_run(fields, [arguments](const Console& console) {
    const auto [expected, actual, is_listed] =
        compare::load_pair(arguments->expected, arguments->actual,
                           HeadingMap(arguments->columns, formats::cable_list_columns()), arguments->phase);
    if (arguments->phase && !is_listed)
      throw InputError(arguments->expected, "is no cable list, so it has no phases");
    const compare::MatchBy match = is_listed || arguments->match == "design" ? compare::MatchBy::Design
                                   : arguments->match == "guid"              ? compare::MatchBy::Guid
                                                                             : compare::MatchBy::Automatic;
    const compare::FabricDiff difference = compare::diff(expected, actual, {match, arguments->ignore_ports});
    console.show(render(difference, arguments->all));
    return status_if(arguments->strict ? difference.empty() : difference.cabling_differences() == 0);
  });
}

}  // namespace weft::cli
