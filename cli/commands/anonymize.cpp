#include "topologies/anonymize.hpp"

#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "report/text/ethernet_lists.hpp"
#include "report/text/fabric_info.hpp"
#include "support/error.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

struct AnonymizeArguments {
  std::string source;
  std::string format;
  std::string output;
  harness::WalkFiles files;
};

ExitStatus run_anonymize(AnonymizeArguments given, const Console& console) {
  harness::WalkFiles& files = given.files;
  if (!files.folder.empty() || harness::holds_walks(given.source)) {
    if (!given.format.empty())
      throw InputError(given.source, "walks are written as snmprec, so leave out --to");
    if (files.folder.empty()) files.folder = given.output;
    if (files.folder.empty()) throw InputError("give --out DIR, the folder for the walks");
    const harness::AnonymizedWalks result = harness::write_anonymized_walks(given.source, files);
    console.show(render(result, files.folder));
    return status_if(result.self_check.passed());
  }
  if (given.output.empty()) throw InputError("give --output FILE for a fabric, or --out DIR for walks");
  if (!files.links.empty()) throw InputError(given.source, "holds no walks, and --links is for those");
  const std::string format = format_for(given.output, given.format);
  console.show(
      render_written(formats::write_anonymized(load_fabric(given.source), format, given.output, files.map),
                     format, given.output));
  return ExitStatus::Fine;
}

}  // namespace

void declare_anonymize(const Command& weft) {
  const auto arguments = std::make_shared<AnonymizeArguments>();
  harness::WalkFiles& files = arguments->files;
  const Command command =
      weft.subcommand("anonymize", "Replace the names and addresses in a fabric or in walks, to share them");
  Field source = fabric_argument(arguments->source);
  source.help += "; or a walk, or a folder of walks";
  const Fields fields =
      Fields{source, format_field(arguments->format),
             main_output(arguments->output, "The file to write a fabric to")} +
      excluding("output", {folder_output("out", files.folder, "The folder to write walks to")}) +
      file_output("map", files.map, "Keep the pseudonyms in this private file, and reuse those it has") +
      needing("links_out",
              {{"links", &files.links, "A CSV file of the links to expect of the walks", {"FILE"}}}) +
      needing("links", {file_output("links_out", files.links_output,
                                    "Write those links there, with the same pseudonyms")});
  command.examples(
      "  weft anonymize site.txt -o shared.txt\n"
      "  weft anonymize friday.txt --map private.json -o friday-shared.json\n"
      "  weft anonymize walks/ --out shared-walks/\n");
  command.on_run(fields, [arguments](const Console& console) { return run_anonymize(*arguments, console); });
}

}  // namespace weft::cli
