// weft complete -- WORD...: a hidden command, which the shells' completion scripts call.
#include "cli/command.hpp"
#include "cli/completion.hpp"

namespace weft::cli {

void declare_complete(const Command& weft) {
  const auto words = std::make_shared<std::vector<std::string>>();
  const Command command = weft.subcommand("complete", "");
  command.words_after_dashes(*words);
  command.on_show({}, [weft, words] { return render_completion(complete(weft.usage(), *words)); });
}

}  // namespace weft::cli
