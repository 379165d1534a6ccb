// The order in which OpenSM writes LFTs under the plug-in, as the emulated switches receive them.

#include <gmock/gmock.h>

#include "analysis/routing_change.hpp"
#include "routing/verify/change_over_verdict.hpp"
#include "sim/ib/server.hpp"
#include "tests/cli/opensm_fixture.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;

class OpenSmChangeOver : public OpenSmWithPlugin {
 protected:
  /// Injects each fault in turn, and judges the change that follows it, with a step for each LFT block that a
  /// switch received.
  std::vector<ChangeOverVerdict> judge_faults(const std::string& spec,
                                              const std::vector<std::string>& faults) {
    ib::Emulator emulator(load_fabric(spec), {.no_manager = true, .ipoib = true});
    ib::Subnet& subnet = emulator.subnet();
    std::vector<std::vector<Write>> writes(1);
    subnet.observe_links([&](const Cable&, bool) {
      if (!writes.back().empty()) writes.emplace_back();
    });
    subnet.observe_tables([&](NodeId node, const std::vector<Lid>& lids) {
      writes.back().push_back({subnet.device(node).guid, lids});
    });
    std::string script = "look() { weft discover ib --live --in-flight 4 -o $1.txt --out $1; }; look 0\n";
    for (std::size_t i = 0; i < faults.size(); ++i)
      script += fmt::format("weft fault {}; sweep; look {}\n", faults[i], i + 1);
    {
      const ib::Server server(emulator);
      output_of({server.socket_path()}, started("-R weave,no_fallback") + script);
    }
    EXPECT_EQ(writes.size(), faults.size() + 1);
    std::vector<ChangeOverVerdict> verdicts;
    for (std::size_t i = 1; i < writes.size(); ++i) verdicts.push_back(judge_writes(i, writes[i]));
    return verdicts;
  }

 private:
  struct Write {
    Guid node;
    std::vector<Lid> lids;
  };

  ChangeOverVerdict judge_writes(std::size_t state, const std::vector<Write>& writes) const {
    const auto path = [&](std::size_t number) { return fmt::format("{}/{}", folder_.path(), number); };
    const Fabric fabric = load_fabric(path(state) + ".txt");
    Routing before = analysis::read_earlier_routing(fabric, path(state - 1), {}).routing;
    const Routing after = analysis::read_routing(fabric, {path(state)}, {}).routing;
    EXPECT_TRUE(verify(fabric, after, {.bisections = 0}).deadlock_free(LevelUse::Level0));
    // Discovery cannot read the SL-to-VL tables of a link that is down. OpenSM sets them before it is active.
    const Fabric old = load_fabric(path(state - 1) + ".txt");
    for (const NodeId node : fabric.nodes().ids()) {
      const auto is_new = [&](PortNumber port) {
        return port != management_port &&
               !old.cable_at({old.find_node(fabric.node(node).guid).value(), port});
      };
      for_each_port_pair(fabric, node, [&](PortNumber in, PortNumber out) {
        if (is_new(in) || is_new(out))
          before.lanes.set(fabric, node, in, out, after.lanes.table(node, in, out));
      });
    }
    ChangeOver order;
    for (std::uint32_t step = 1; const Write& write : writes) {
      const SwitchId at = fabric.graph().switch_of(fabric.find_node(write.node).value());
      for (const Lid lid : write.lids) order.push_back({step, at, lid, after.tables.port(at, lid)});
      ++step;
    }
    ChangeOverVerdict verdict = verify_change_over(fabric, before, after, order);
    EXPECT_EQ(verdict.changed_entries, order.size()) << "each entry is written once";
    return verdict;
  }
};

const std::vector<std::string> torus_faults{"down:port=sw-2-2/3", "down:port=sw-0-0/4", "down:port=sw-1-3/5",
                                            "repair"};

TEST_F(OpenSmChangeOver, NoStateHasALoopWhileCablesOfATorusFailAndReturn) {
  for (const ChangeOverVerdict& verdict : judge_faults("torus:dims=5x5,hosts=2", torus_faults)) {
    EXPECT_TRUE(verdict.safe());
    EXPECT_GT(verdict.steps, 1);
    EXPECT_LT(verdict.changed_entries, verdict.entries / 4);
  }
  EXPECT_THAT(log(), ::testing::AllOf(HasSubstr("repaired: "), ::testing::Not(HasSubstr("from scratch"))));
  EXPECT_EQ(folder_.read("0/opensm-lfts.dump"), folder_.read("4/opensm-lfts.dump"));
}

TEST_F(OpenSmChangeOver, WithoutRepairsTheSameFaultsMakeLoops) {
  configure("event_plugin_options weft_no_repair\n");
  EXPECT_THAT(judge_faults("torus:dims=5x5,hosts=2", torus_faults),
              ::testing::Contains(::testing::Property(&ChangeOverVerdict::safe, false)));
}

}  // namespace
}  // namespace weft::test
