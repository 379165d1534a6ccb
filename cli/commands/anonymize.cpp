#include "topologies/anonymize.hpp"

#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "report/text/fabric_info.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_anonymize(const Command& weft) {
  struct Arguments {
    std::string fabric;
    std::string format;
    std::string output;
    std::string map;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command =
      weft.subcommand("anonymize", "Replace a fabric's names and GUIDs, so that it can be shared");
  const Fields fields{
      fabric_argument(arguments->fabric), format_field(arguments->format),
      main_output(arguments->output, "The file to write", true),
      file_output("map", arguments->map, "Keep the pseudonyms in this private file, and reuse those it has")};
  command.examples(
      "  weft anonymize site.txt -o shared.txt\n"
      "  weft anonymize friday.txt --map private.json -o friday-shared.json\n");
  command.on_show(fields, [arguments] {
    const auto& [source, given_format, output, map] = *arguments;
    const std::string format = format_for(output, given_format);
    return render_written(formats::write_anonymized(load_fabric(source), format, output, map), format,
                          output);
  });
}

}  // namespace weft::cli
