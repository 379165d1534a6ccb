// The emulator as SNMP::Info, the library under Netdisco, reads it.
#include <nlohmann/json.hpp>

#include "support/json.hpp"
#include "tests/cli/shell_test.hpp"
#include "tests/helpers/ethernet_lab.hpp"

namespace weft::test {
namespace {

class SnmpInfo : public ShellTest {
 protected:
  /// Scores the neighbours that SNMP::Info finds at the lab's switches.
  Json score(const std::string& options) const {
    sh("weft exec " + lab_path() + " " + options +
       " -- sh -c 'perl \"$0\" $WEFT_AGENT_PORT 127.1.0.8 127.1.0.9 127.1.0.10' "
       "$SOURCE/tests/cli/snmp_info_links.pl >links.csv");
    // Hosts that do not run LLDP are missing, so the status is 1.
    sh("weft discover eth --emulate " + lab_path() + " --links links.csv --json >score.json", 1);
    return Json::parse(folder_.read("score.json"))["score"];
  }
};

TEST_F(SnmpInfo, FindsEveryAnnouncedLinkAndNoWrongOne) {
  for (const std::string options : {"", "--quirk cdp --quirk lldp-off", "--quirk lldp-port-is-ifindex",
                                    "--quirk chassis-differs", "--quirk lldp-port-collides"}) {
    const Json result = score(options);
    EXPECT_EQ(result["wrong"], 0) << options << folder_.read("links.csv");
    EXPECT_EQ(result["switch_recall"], 1) << options << folder_.read("links.csv");
  }
}

TEST_F(SnmpInfo, IsMisledByDescriptionsThatNameAnotherPort) {
  EXPECT_GT(score("--quirk free-text-descriptions --quirk one-mac")["wrong"], 0);
}

}  // namespace
}  // namespace weft::test
