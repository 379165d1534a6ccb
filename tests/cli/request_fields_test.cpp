// A stage takes what its command takes, and a sweep's shards get what the sweep was given.

#include <nlohmann/json.hpp>

#include "analysis/sweep/study.hpp"
#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

using RequestFields = ShellTest;

TEST_F(RequestFields, TheTrafficStageGivesItsCommandsFigureWithAPluginAndSettingsOfItsOwn) {
  folder_.write(
      "s.json",
      R"({"fabric": "torus:dims=4x4,hosts=2", "stages": [{"stage": "traffic", "seed": 5, "samples": 7,
    "engine": "./mine.so", "spread_lanes": true, "ports_per_host": 1, "congestion_only": true}]})");
  sh("cp " + build_path("tests/libexample_engine.so") +
     R"( mine.so; (cd /; weft run "$OLDPWD/s.json" --json) >run
     weft traffic torus:dims=4x4,hosts=2 --seed 5 --samples 7 --engine ./mine.so --congestion-only --json >alone)");
  const json figures = json::parse(folder_.read("run"))["scenarios"][0]["steps"][1]["figures"];
  EXPECT_EQ(figures["congestion"], json::parse(folder_.read("alone"))["jobs"][0]["congestion"]);
  EXPECT_FALSE(figures.contains("mean_gbps"));
}

TEST_F(RequestFields, TheCheckStageFailsOnSl0AndOnAnotherRoutingsCertificate) {
  sh(R"(weft route torus:dims=5 --engine lash --out t --write-certificate own
        weft route torus:dims=5 --engine updn --write-certificate other)");
  const auto run = [&](const std::string& settings, int status) {
    folder_.write("s.json", R"({"fabric": "torus:dims=5", "stages": [{"stage": "check", "tables": "t", )" +
                                settings + "}]}");
    return sh("weft run s.json", status);
  };
  run(R"("certificate": "own")", 0);
  EXPECT_THAT(run(R"("certificate": "other")", 1), HasSubstr("certificate_refused is true"));
  EXPECT_THAT(run(R"("sl0": true)", 1), HasSubstr("deadlock_free_level0 is false"));
}

TEST_F(RequestFields, TheEthernetStageTakesQuirksAndRulesToSwitchOff) {
  const auto run = [&](const std::string& settings, int status) {
    folder_.write("s.json", R"({"fabric": "torus:dims=3x3,hosts=8", "stages": [{"stage": "discover_eth", )" +
                                settings + "}]}");
    return sh("weft run s.json", status);
  };
  run(R"("quirks": "lldp-off")", 0);
  run(R"("quirks": "lldp-off", "aged": 1, "expect": {"found": 4, "missing": null, "undecided": null})", 0);
  EXPECT_THAT(run(R"("disable": ["lcp"])", 2), HasSubstr("s.json:1: stages[0].disable"));
}

TEST_F(RequestFields, EverySettingOfASweepChangesItsFingerprintAndReachesItsShards) {
  sh("echo 0x0200000100000100 >top; weft convert torus:dims=3 --to json | grep -m2 -o 0x020000020[0-9a-f]* | "
     "head -1 >host; weft route torus:dims=3 --out tables");
  sweep::StudyRequest request;
  for (const Field& field : fields_of(request)) {
    if (field.is_positional()) continue;
    const std::string value = std::holds_alternative<bool*>(field.value) ? ""
                              : field.key == "engines"                   ? "=updn"
                              : field.key == "single_failures"           ? "=links"
                              : field.key == "forwarding"                ? "=hashed"
                              : field.key == "root_switches"             ? "=top"
                              : field.key == "tables"                    ? "=tables"
                              : field.names_file()                       ? "=host"
                              : field.key.starts_with("fail_")           ? "=1"
                                                                         : "=3";
    const std::string sweep = "weft sweep torus:dims=3 --out d ",
                      flag = field.flag().substr(field.flag().rfind(',') + 1) + value;
    sh(fmt::format("rm -rf d; {}{} --slurm 1; SLURM_ARRAY_TASK_ID=1 bash d/shards.sbatch", sweep, flag));
    EXPECT_THAT(sh(sweep + flag), HasSubstr(" 0 to do")) << flag;
    EXPECT_THAT(sh(sweep, 2), HasSubstr("other settings")) << flag;
  }
}

}  // namespace
}  // namespace weft::test
