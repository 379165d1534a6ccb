#include "cli/command.hpp"
#include "report/fabric_info.hpp"
#include "support/output_file.hpp"
#include "topologies/format.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_convert(const Command& weft) {
  struct Arguments {
    std::string fabric;
    std::string format;
    std::string output;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command convert = weft.subcommand("convert", "Write a fabric in another format");
  convert.fabric(arguments->fabric);
  convert.option("--to", arguments->format, "The format to write").required().choices(writable_formats());
  convert.option("-o,--output", arguments->output, "The file to write; standard output by default")
      .value_name("FILE");
  convert.examples(
      "  weft convert site.txt --to json -o site.json\n"
      "  weft convert fattree:radix=36,levels=3 --to ibnetdiscover -o tree.net\n");
  convert.on_run([arguments](const Console& console) {
    const auto& [source, format, output] = *arguments;
    refuse_overwriting(source, output);
    const Fabric fabric = load_fabric(source);
    std::string text = write_fabric(fabric, format);
    if (!output.empty()) write_file(output, text);
    console.show(output.empty() ? render_file_text(std::move(text), format)
                                : render_written(fabric, format, output));
    return ExitStatus::Fine;
  });
}

}  // namespace weft::cli
