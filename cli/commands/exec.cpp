#include "cli/command.hpp"
#include "cli/shared_fields.hpp"

namespace weft::cli {

void declare_exec(const Command& weft) {
  struct Arguments {
    std::string fabric;
    harness::ServeOptions options;
    std::vector<std::string> words;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = weft.subcommand("exec", "Run an unmodified program against an emulated fabric");
  command.words_after_dashes(arguments->words);
  const Field fabric{"FABRIC",
                     &arguments->fabric,
                     "A fabric file, a spec, or the socket of `weft serve`",
                     {.required = true}};
  const Fields fields = Fields{fabric} + serve_fields(arguments->options);
  command.examples(
      "  weft exec site.txt -- ibnetdiscover\n"
      "  weft exec torus:dims=4x4,hosts=2 --fault degrade:count=1,width=1x -- iblinkinfo\n"
      "  weft exec site.txt --no-sm -- opensm -o -R updn -f opensm.log");
  command.notes("Standard output and the exit status are those of COMMAND.");
  command.on_run(fields, [arguments](const Console&) {
    return static_cast<ExitStatus>(
        harness::run_against(arguments->fabric, arguments->options, arguments->words));
  });
}

}  // namespace weft::cli
