// Scenarios, requirements and journals with mistakes in them.

#include "analysis/sweep/sweep.hpp"
#include "harness/scenario.hpp"
#include "planning/catalogue.hpp"
#include "planning/requirements.hpp"
#include "tests/fuzz/small_fabric.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;

std::string fuzz_seed(const std::string& name) {
  return read_text_file(source_path("tests/fuzz/inputs/" + name)).text;
}

TEST(JsonDocuments, EveryMisspeltKeyGetsASuggestion) {
  const CollectedWarnings quiet;
  const ScratchFolder folder;
  const auto check = [&](const std::string& text, const std::function<void(const std::string&)>& read) {
    read(folder.write("f.json", text));
    for (std::size_t at = text.find("\":"); at != std::string::npos; at = text.find("\":", at + 1)) {
      if (text[at - 2] == '"') continue;  // "a" and "b"
      const std::string typo = text.substr(0, at) + text.substr(at - 1);
      EXPECT_INPUT_ERROR(read(folder.write("f.json", typo)), "did you mean") << typo.substr(0, at + 2);
    }
  };
  const std::string lab = fuzz_seed("fabrics/ethernet.json");
  for (const std::string& text :
       {formats::write_fabric(load_fabric("torus:dims=2"), "json"), lab.substr(lab.find('{'))})
    check(text, [](const std::string& path) { load_fabric(path); });
  check(fuzz_seed("json_documents/scenario.json"),
        [](const std::string& path) { read_scenario(read_json_file(path)); });
  check(fuzz_seed("json_documents/requirements.json"), plan::read_requirements);
  check(fuzz_seed("json_documents/catalogue.json"),
        [](const std::string& path) { plan::read_catalogue(read_text_file(path)); });
}

TEST(JsonDocuments, StepsOfOneNameAreNumbered) {
  const Scenario scenario =
      read_scenario(parse_json({"s.json", R"x({"fabric": "torus:dims=3", "stages": [{"stage": "info"},
      {"stage": "info", "name": "info (2)"}, {"stage": "info"}, {"stage": "info", "name": "load"}]})x"}));
  std::vector<std::string> names;
  names.reserve(scenario.steps.size());
  for (const ScenarioStep& planned : scenario.steps) names.push_back(planned.step.name);
  EXPECT_THAT(names, ElementsAre("info", "info (2)", "info (3)", "load (2)"));
}

TEST(JsonDocuments, AJournalsNumbersAreNotBentIntoShape) {
  const ScratchFolder folder;
  const std::string journal = fuzz_seed("json_documents/sweep.journal");
  const std::size_t at = journal.find("\"lanes\":1") + 8;
  for (const std::string& value :
       std::vector<std::string>{"-1", "1.5", "1e300", std::string(100, '[') + std::string(100, ']')}) {
    folder.write("all.journal", std::string(journal).replace(at, 1, value));
    EXPECT_INPUT_ERROR(sweep::merge_shards({folder.path()}), "all.journal:2: this line is damaged");
  }
}

}  // namespace
}  // namespace weft::test
