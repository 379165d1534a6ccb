#include "harness/scenario_links.hpp"

#include <filesystem>
#include <map>

#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/output_folder.hpp"

namespace weft::harness {

std::vector<UpdatedLinks> update_links(const std::vector<Scenario>& scenarios) {
  std::map<std::filesystem::path, std::string> texts;
  std::vector<UpdatedLinks> updated;
  OutputSet outputs;
  for (const Scenario& scenario : scenarios) {
    if (scenario.skip_reason || scenario.recorders.empty()) continue;
    const StepContext context{scenario.load(), scenario.seed};
    for (const LinkRecorder& recorder : scenario.recorders) {
      const std::string text = recorder.links_csv(context);
      const auto [entry, fresh] = texts.emplace(std::filesystem::weakly_canonical(recorder.path), text);
      if (entry->second != text)
        throw InputError(recorder.path, "two stages share this file, but find different links");
      if (!fresh) continue;
      const UnnotedReads to_be_replaced;
      const bool same = std::filesystem::exists(recorder.path) && read_text_file(recorder.path).text == text;
      if (!same) outputs.add(recorder.path, text);
      updated.push_back({recorder.path, !same});
    }
  }
  if (updated.empty()) throw InputError("no stage has a file of expected links to update; give it \"links\"");
  outputs.commit();
  return updated;
}

}  // namespace weft::harness
