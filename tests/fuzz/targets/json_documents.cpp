// A scenario, catalogue, requirements file or sweep journal, by the format that it names. No scenario is run.
#include "analysis/sweep/sweep.hpp"
#include "harness/scenario_files.hpp"
#include "planning/catalogue.hpp"
#include "planning/requirements.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/helpers/paths.hpp"

namespace weft::fuzz {

void fuzz_json_documents(std::string_view bytes) {
  static const test::ScratchFolder folder;
  const TextFile file = text_file(bytes);
  const auto names = [&](std::string_view format) { return file.text.find(format) != std::string::npos; };
  if (names("weft-catalogue")) {
    plan::read_catalogue(file);
  } else if (names("weft-requirements")) {
    plan::read_requirements(MemoryFile(bytes).path()).adapters();
  } else if (names("weft-sweep")) {
    folder.write("all.journal", std::string(bytes));
    sweep::merge_shards({folder.path()});
  } else if (!may_leave_folder(file.text)) {
    harness::find_scenarios({folder.write("scenario.json", std::string(bytes))});
  }
}

}  // namespace weft::fuzz
