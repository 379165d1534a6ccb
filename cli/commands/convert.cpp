#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "report/exports/exports.hpp"
#include "report/text/fabric_info.hpp"
#include "support/output_file.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_convert(const Command& weft) {
  struct Arguments {
    std::string fabric;
    std::string format;
    std::string output;
    std::string engine;
    report::ViewRequest request;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command convert = weft.subcommand("convert", "Write a fabric in another format");
  const Fields own{fabric_argument(arguments->fabric),
                   {"to",
                    &arguments->format,
                    "The format to write",
                    {.kind = "FORMAT", .choices = exports::conversion_formats(), .required = true}},
                   main_output(arguments->output, "The file to write; standard output by default")};
  const Fields fields = own + exports::data_fields(arguments->request, arguments->engine);
  convert.examples(
      "  weft convert site.txt --to json -o site.json\n"
      "  weft convert fattree:radix=36,levels=3 --to ibnetdiscover -o tree.net\n"
      "  weft convert site.txt --to tlp --tables opensm-lfts.dump --counters ports.csv -o site.tlp\n"
      "  weft convert site.txt --to slurm -o topology.conf\n");
  convert.notes(
      "With --engine, --tables or --counters, a format that can hold them gets their figures on its cables.");
  convert.on_show(fields, [arguments] {
    auto& [source, format, output, engine, request] = *arguments;
    if (!engine.empty()) request.engines = {engine};
    const Fabric fabric = load_fabric(source);
    std::string text = exports::convert_fabric(fabric, format, request);
    if (!output.empty()) write_file(output, text);
    return output.empty() ? render_file_text(std::move(text), format)
                          : render_written(fabric, format, output);
  });
}

}  // namespace weft::cli
