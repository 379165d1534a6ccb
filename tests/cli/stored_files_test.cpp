// What users stored with a release opens whole. stored/ has a folder for each release.

#include <regex>
#include <set>

#include <nlohmann/json.hpp>

#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class StoredBy010 : public ShellTest {
 protected:
  void SetUp() override { sh("cp -r $SOURCE/tests/cli/stored/0.1.0/. ."); }

  json stored(const std::string& name) const { return json::parse(folder_.read(name)); }
  json result_of(const std::string& command, int status = 0) const {
    sh("weft " + command + " --json >result", status);
    return stored("result");
  }
};

/// The path of each value, without its positions in lists.
std::set<std::string> keys_of(const json& document) {
  const json leaves = document.flatten();
  std::set<std::string> keys;
  for (const auto& leaf : leaves.items())
    keys.insert(std::regex_replace(leaf.key(), std::regex(R"(/\d+)"), ""));
  return keys;
}

/// Results are only written, so it is programs that read them: every key must still be there.
void expect_keys_of(const json& earlier, const json& now) {
  EXPECT_THAT(keys_of(now), ::testing::IsSupersetOf(keys_of(earlier)));
}

TEST_F(StoredBy010, AFabricKeepsAllThatItHolds) {
  sh("weft convert fabric.json --to json -o again.json");
  EXPECT_EQ(stored("again.json"), stored("fabric.json"));
}

TEST_F(StoredBy010, TablesFollowTheirCertificate) {
  const json verdict = result_of("check fabric.json --tables tables --certificate certificate.txt --own-sl");
  EXPECT_EQ(verdict["certificate"], "confirmed");
  EXPECT_EQ(verdict["lanes"], 2);
  EXPECT_EQ(verdict["max_load"], 3);
}

TEST_F(StoredBy010, PseudonymsAreGivenAgain) {
  sh(R"(weft convert torus:dims=6,hosts=1 --to json -o grown.json
        weft anonymize fabric.json --map pseudonyms.json -o again.txt; weft diff anonymous.txt again.txt --strict
        weft anonymize grown.json --map pseudonyms.json -o grown.txt)");
  const json earlier = json::parse(sh("cat $SOURCE/tests/cli/stored/0.1.0/pseudonyms.json"));
  for (const json& pair : earlier["guids"])
    EXPECT_THAT(stored("pseudonyms.json")["guids"], ::testing::Contains(pair));
}

TEST_F(StoredBy010, AScenarioRunsAndOnlyTheCorrectedVerdictFails) {
  const json run = result_of("run scenario.json", 1);
  const json& steps = run["scenarios"][0]["steps"];
  ASSERT_EQ(steps.size(), 8U);
  for (const json& step : steps)
    EXPECT_EQ(step["outcome"], step["name"] == "check" ? "failed" : "passed") << step;
  EXPECT_THAT(steps[5]["problems"].dump(), HasSubstr("deadlock_free_hosts_connections is false"));
  expect_keys_of(stored("run.json"), run);
}

TEST_F(StoredBy010, RequirementsAndACatalogueGiveTheSameOrder) {
  const json plan = result_of("plan requirements.json");
  EXPECT_EQ(plan["chosen"]["parts"], stored("plan.json")["chosen"]["parts"]);
  expect_keys_of(stored("plan.json"), plan);
}

TEST_F(StoredBy010, AJournalMergesToTheSameRunsAndIsNotMixedWithNewOnes) {
  const json earlier = stored("sweep/sweep.json"), merged = result_of("sweep --merge sweep");
  expect_keys_of(earlier, merged);
  for (std::size_t i = 0; i < earlier["runs"].size(); ++i) {
    for (const auto& field : earlier["runs"][i].items())
      EXPECT_EQ(merged["runs"][i][field.key()], field.value());
  }
  EXPECT_THAT(sh("weft sweep fabric.json --engines updn --fail-links 1 --seeds 2 --out sweep", 2),
              HasSubstr("other versions of the engines"));
}

TEST_F(StoredBy010, RulesDevicesAndCredentialsGiveTheSameLinks) {
  const json found = result_of(
      "discover eth --emulate fabric.json --rules rules.json --devices devices.json --credentials "
      "credentials.json");
  EXPECT_EQ(found["links"], stored("topology.json")["links"]);
  expect_keys_of(stored("topology.json"), found);
}

}  // namespace
}  // namespace weft::test
