// route, check, compare and trace, and their files in the hands of ibdmchk and OpenSM.

#include <set>
#include <sstream>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/cli/weft_json.hpp"
#include "tests/helpers/ibsim.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* ring = "torus:dims=5,hosts=1";
constexpr const char* torus = "torus:dims=5x5,hosts=2";

/// Without what depends on where the routing came from.
json figures(json verdict) {
  for (const char* key : {"fabric", "engine", "tables", "route_seconds", "verify_seconds", "assumes_one_lane",
                          "files", "written", "passed", "broken_promise"})
    verdict.erase(key);
  return verdict;
}

std::multiset<std::string> sorted_lines(const std::string& text) {
  std::multiset<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  return lines;
}

class RoutingCommands : public ::testing::Test {
 protected:
  json route(const std::string& fabric, const std::string& engine) const {
    return weft_json(
        {"route", fabric, "--engine", engine, "--out", out(), "--write-certificate", out("proof")});
  }
  std::string out(const std::string& name = "") const { return folder.path("out/" + name); }

  /// Its text: ibdmchk can crash after its verdict.
  std::string ibdmchk(std::vector<std::string> more) const {
    more.insert(more.begin(), {"stdbuf", "-o0", "ibdmchk", "-a", "-s", out("opensm-subnet.lst"), "-f",
                               out("opensm.fdbs"), "-m", out("opensm.mcfdbs")});
    return run_program(std::move(more)).out;
  }

  /// Runs OpenSM once on ibsim, with its dumps in "sm/". Returns its log.
  std::string opensm(const std::string& fabric, std::vector<std::string> flags) const {
    const Finished converted =
        run_weft({"convert", fabric, "--to", "ibnetdiscover", "-o", folder.path("net")});
    if (converted.status != 0) return converted.err;
    const Finished run = run_opensm_on_ibsim(folder.path("net"), folder, std::move(flags));
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    return folder.read("log");
  }

  ScratchFolder folder;
};

TEST_F(RoutingCommands, ShortestPathsOnARingMakeACreditLoop) {
  const json verdict = route(ring, "sssp");
  EXPECT_EQ(verdict["deadlock_free"], false);
  EXPECT_EQ(verdict["credit_loop"].size(), 5);
  EXPECT_EQ(verdict["max_load"], 3);
  EXPECT_EQ(verdict["mean_shortest_load"], 3.0);
  EXPECT_EQ(verdict["written"], json::array({out()}));
  EXPECT_THAT(ibdmchk({}), HasSubstr("Found credit loop"));
  const Finished check = run_weft({"check", ring, "--tables", out()});
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.out, HasSubstr("Credit loop."));
  EXPECT_THAT(check.out, HasSubstr("no file of path SLs"));
}

TEST_F(RoutingCommands, DfssspPassesCheckAndIbdmchk) {
  const json routed = route(torus, "dfsssp");
  EXPECT_EQ(routed["deadlock_free"], true);
  EXPECT_GT(routed["lanes"], 1);
  EXPECT_THAT(ibdmchk({"-c", out("opensm.psl")}), HasSubstr("no credit loops found"));
  EXPECT_EQ(figures(weft_json({"check", out("opensm-subnet.lst"), "--tables", out(), "--own-sl"})),
            figures(routed));
  EXPECT_EQ(figures(weft_json({"check", torus, "--tables", out("opensm.fdbs"), "--psl", out("opensm.psl"),
                               "--qos", out("opensm-qos.conf"), "--own-sl"})),
            figures(routed));
  EXPECT_EQ(weft_json({"check", torus, "--tables", out("opensm.fdbs")}, 1)["assumes_one_lane"], true);
}

TEST_F(RoutingCommands, TheVerdictIsTheSameAtAnyThreadCount) {
  const auto with = [](const char* threads, const char* seed) {
    return figures(weft_json(
        {"route", "torus:dims=5x5x5,hosts=3", "--engine", "minhop", "--threads", threads, "--seed", seed}));
  };
  const json alone = with("1", "1");
  EXPECT_EQ(alone, with("8", "1"));
  const double other_sample = with("2", "2")["ebb"];
  EXPECT_NE(other_sample, alone["ebb"]);
  EXPECT_NEAR(other_sample, alone["ebb"], 3 * alone["ebb_margin"].get<double>());
}

TEST_F(RoutingCommands, OpenSmLoadsTheTablesAndTheQosOptions) {
  const json routed = route(torus, "dfsssp");
  const std::string log =
      opensm(torus, {"-F", out("opensm-qos.conf"), "-R", "file", "-U", out("opensm-lfts.dump")});
  EXPECT_THAT(log, HasSubstr("file tables configured on all switches"));
  EXPECT_THAT(log, HasSubstr("SUBNET UP"));
  const json loaded =
      weft_json({"check", torus, "--tables", folder.path("sm"), "--psl", out("opensm.psl"), "--own-sl"});
  EXPECT_THAT(loaded["files"].dump(), HasSubstr("opensm-sl2vl.dump"));
  EXPECT_EQ(figures(loaded), figures(routed));
  // Spare levels are on lane 0, which is not OpenSM's default.
  EXPECT_THAT(folder.read("sm/opensm-sl2vl.dump"), ::testing::ContainsRegex(": 0  1 [0-9 ]* 0  0  0 *\n"));
  // Both write the same hop counts.
  EXPECT_EQ(sorted_lines(folder.read("sm/opensm.fdbs")), sorted_lines(folder.read("out/opensm.fdbs")));
}

TEST_F(RoutingCommands, QosOptionsCanUndoTheLanes) {
  const auto under = [&](const std::string& options) {
    return weft_json({"check", torus, "--tables", out(), "--own-sl", "--qos", folder.write("conf", options)},
                     1);
  };
  route(torus, "dfsssp");
  EXPECT_EQ(under("max_op_vls 1\n")["credit_loop_hosts"], true);
  EXPECT_EQ(under("qos_swe_sl2vl 0,15,2,3,4,5,6,7\n")["faults"][0]["kind"], "dropped");
  EXPECT_EQ(under("qos_ca_vlarb_high 0:0\n")["starved_lanes"], json::array({0}));
}

TEST_F(RoutingCommands, ConfirmsACertificateAndRefusesATamperedOne) {
  route(torus, "dfsssp");
  EXPECT_EQ(weft_json({"check", torus, "--tables", out(), "--own-sl", "--certificate",
                       out("proof")})["certificate"],
            "confirmed");
  std::string proof = folder.read("out/proof");
  proof.replace(proof.find("lane 1"), 6, "lane 9");
  const json refused = weft_json(
      {"check", torus, "--tables", out(), "--own-sl", "--certificate", folder.write("proof", proof)}, 1);
  EXPECT_EQ(refused["certificate"], "refused");
  EXPECT_EQ(refused["against_certificate"]["lane"], 1);
  route(torus, "sssp");
  EXPECT_EQ(weft_json({"check", torus, "--tables", out(), "--certificate", out("proof")}, 1)["certificate"],
            "refused");
}

TEST_F(RoutingCommands, ComparesEnginesAndTables) {
  const json routed = route(ring, "sssp");
  const std::vector<std::string> words{"compare", ring, "--engines", "minhop,dfsssp",
                                       "--lanes", "1",  "--tables",  "mine=" + out()};
  const json results = weft_json(words)["results"];
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[0]["max_load"], 3);
  EXPECT_TRUE(results[1].contains("error"));
  EXPECT_EQ(results[2]["name"], "mine");
  EXPECT_EQ(results[2]["ebb"], routed["ebb"]);
  EXPECT_THAT(run_weft(words).out, HasSubstr("1 assumed"));
}

TEST_F(RoutingCommands, TracesARouteToWhereItEnds) {
  const json trace = weft_json({"trace", ring, "node00001", "node00003 HCA-1", "--engine", "sssp"});
  EXPECT_EQ(trace["end"], "delivered");
  ASSERT_EQ(trace["hops"].size(), 4);
  const json& first_switch = trace["hops"][1];
  const std::string tables = folder.write(
      "fdbs",
      fmt::format("dump_ucast_routes: Switch {}\n0x{:x} : {}\n", first_switch["guid"].get<std::string>(),
                  trace["destination_lid"].get<int>(), first_switch["out_port"].get<int>()));
  const Finished cut =
      run_weft({"trace", ring, trace["source"]["guid"], trace["destination_lid"].dump(), "--tables", tables});
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.out, HasSubstr("no table entry at " + trace["hops"][2]["description"].dump()));
  EXPECT_THAT(weft_json({"trace", ring, "node00001", "nobody"}, 2)["error"].dump(), HasSubstr("'nobody'"));
}

TEST_F(RoutingCommands, WeighsLoadByRateWhereRatesDiffer) {
  const std::string net = folder.write("net",
                                       "Switch 3 \"S-0000000000000010\" # \"a\" base port 0 lid 1 lmc 0\n"
                                       "[1] \"H-0000000000000030\"[1](31) # \"x\" lid 3 4xQDR\n[2] "
                                       "\"S-0000000000000020\"[2] # \"b\" lid 2 4xSDR\n"
                                       "[3] \"S-0000000000000020\"[3] # \"b\" lid 2 4xQDR\n\n"
                                       "Switch 3 \"S-0000000000000020\" # \"b\" base port 0 lid 2 lmc 0\n"
                                       "[1] \"H-0000000000000040\"[1](41) # \"y\" lid 4 4xQDR\n[2] "
                                       "\"S-0000000000000010\"[2] # \"a\" lid 1 4xSDR\n"
                                       "[3] \"S-0000000000000010\"[3] # \"a\" lid 1 4xQDR\n\n"
                                       "Ca 1 \"H-0000000000000030\" # \"x\"\n[1](31) "
                                       "\"S-0000000000000010\"[1] # lid 3 lmc 0 \"a\" lid 1 4xQDR\n\n"
                                       "Ca 1 \"H-0000000000000040\" # \"y\"\n[1](41) "
                                       "\"S-0000000000000020\"[1] # lid 4 lmc 0 \"b\" lid 2 4xQDR\n");
  const std::string tables = folder.write("fdbs",
                                          "dump_ucast_routes: Switch 0x10\n0x3 : 1\n0x4 : 2\n"
                                          "dump_ucast_routes: Switch 0x20\n0x3 : 3\n0x4 : 1\n");
  const json verdict = weft_json({"check", net, "--tables", tables, "--hosts-only"});
  EXPECT_EQ(verdict["max_load"], 1);
  EXPECT_EQ(verdict["max_rate_load"], 4.0);
  EXPECT_EQ(weft_json({"check", net, "--tables", tables}, 1)["unreachable_other"], 6);
}

TEST_F(RoutingCommands, EveryAvakasRouteArrives) {
  CAPTURE_OR_SKIP(site, "ib/avakas");
  const json verdict =
      json::parse(run_weft({"check", site + "/ports.txt", "--tables", site + "/routes", "--json"}).out);
  EXPECT_EQ(verdict["hosts"], 281);
  EXPECT_EQ(verdict["unreachable"], 0);
  EXPECT_EQ(verdict["unreachable_other"], 0);
  EXPECT_EQ(verdict["damaged_tables"], json::array());
}

TEST_F(RoutingCommands, NamesTheDamagedSwitchOfPlafrim) {
  CAPTURE_OR_SKIP(site, "ib/plafrim2");
  const json verdict = weft_json({"check", site + "/ports.txt", "--tables", site + "/routes"}, 1);
  ASSERT_EQ(verdict["damaged_tables"].size(), 1);
  EXPECT_THAT(verdict["damaged_tables"][0]["reason"].dump(), HasSubstr("lid-60.txt"));
  ASSERT_EQ(verdict["faults"].size(), 1);
  EXPECT_EQ(verdict["faults"][0]["guid"], verdict["damaged_tables"][0]["guid"]);
}

TEST_F(RoutingCommands, ReadsTheDumpsOfAnOldOpenSm) {
  CAPTURE_OR_SKIP(site, "ib/lab62");
  const Finished run = run_weft({"check", site + "/subnet.lst", "--tables", site});
  EXPECT_THAT(run.out, HasSubstr("all 6 host pairs, and all other pairs"));
  EXPECT_THAT(run.out, Not(HasSubstr("Damaged")));
}

}  // namespace
}  // namespace weft::test
