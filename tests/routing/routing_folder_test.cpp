#include "routing/formats/routing_folder.hpp"

#include <filesystem>
#include <future>
#include <set>

#include <gmock/gmock.h>

#include "routing/formats/lane_files.hpp"
#include "routing/formats/routing_files.hpp"
#include "support/error.hpp"
#include "support/folder_lock.hpp"
#include "support/log.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/helpers/turn_lanes.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class RoutingFolder : public ::testing::Test {
 protected:
  ~RoutingFolder() override { set_log_sink(earlier_sink); }

  void write(const Routing& routing) const { dumps::write_routing_folder(folder.path(), ring, routing); }
  /// All files but the five that every routing has.
  std::set<std::string> extras() const {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder.path())) names.insert(entry.path().filename());
    for (const char* name :
         {"opensm-subnet.lst", "opensm-lfts.dump", "opensm.fdbs", "opensm.mcfdbs", "guid2lid"})
      EXPECT_EQ(names.erase(name), 1) << name;
    return names;
  }

  const Fabric ring = load_fabric("torus:dims=5");
  const Routing plain{route(ring, find_engine("minhop")).tables};
  const Routing by_levels = test::route_ring_with_levels(ring, true);
  const Routing by_turns = test::route_with_turn_lanes(ring);
  test::ScratchFolder folder;
  std::string warnings;
  LogSink earlier_sink = set_log_sink([this](LogLevel, std::string_view text) { warnings += text; });
};

TEST_F(RoutingFolder, HoldsTheLaneFilesOfItsLastRoutingAlone) {
  write(by_levels);
  EXPECT_THAT(extras(), ElementsAre("opensm-qos.conf", "opensm.psl", "weft-files.json"));
  write(by_turns);
  EXPECT_THAT(extras(), ElementsAre("opensm.slvl", "weft-files.json"));
  write(plain);
  EXPECT_THAT(extras(), IsEmpty());
  EXPECT_EQ(warnings, "");
}

TEST_F(RoutingFolder, GivesBackTheTreesAndEveryTableThatAPacketCanMeet) {
  Routing routing = by_turns;
  routing.lanes.fold(ring, 2);  // so that the hosts' tables are not the default
  write(routing);
  const dumps::RoutingFiles found = dumps::find_routing_files(folder.path());
  EXPECT_EQ(dumps::read_tables(found.tables, ring, found.multicast).multicast, routing.multicast);
  const LaneMap lanes = dumps::read_lane_map(found.sl2vl, ring);
  for (const NodeId id : ring.nodes().ids()) {
    for_each_port_pair(ring, id, [&](PortNumber in, PortNumber out) {
      EXPECT_EQ(lanes.table(id, in, out), routing.lanes.table(id, in, out));
    });
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(RoutingFolder, KeepsOtherPeoplesFilesButNoReaderJoinsThemToTheTables) {
  write(by_levels);
  folder.write("opensm.psl", folder.read("opensm.psl") + "# edited\n");
  folder.write("opensm-qos.conf", "qos TRUE\n");
  folder.write("site.slvl", "old\n");
  folder.write("trees.txt", "Multicast mlids [0xc000-0xc3ff] of switch\n");
  for (int turn = 0; turn < 2; ++turn) write(plain);
  EXPECT_THAT(extras(),
              ElementsAre("opensm-qos.conf", "opensm.psl", "site.slvl", "trees.txt", "weft-files.json"));
  EXPECT_THAT(warnings, HasSubstr("opensm.psl does not belong to the new tables"));

  const dumps::RoutingFiles found = dumps::find_routing_files(folder.path());
  EXPECT_EQ(found.path_levels + found.sl2vl, "");
  EXPECT_THAT(found.multicast, ElementsAre(folder.path("opensm.mcfdbs")));
  EXPECT_THAT(warnings, HasSubstr("passed over " + folder.path("site.slvl")));
  const std::string newer = folder.write("site.slvl", "made for these tables\n");
  EXPECT_EQ(dumps::find_routing_files(folder.path()).sl2vl, newer);
}

TEST_F(RoutingFolder, RecognisesItsLaneFilesWithoutARecordUnlessTheLevelsAreNewer) {
  for (const int hours : {-1, 1}) {
    write(by_levels);
    fs::remove(folder.path("weft-files.json"));
    fs::last_write_time(folder.path("opensm.psl"),
                        fs::last_write_time(folder.path("opensm-lfts.dump")) + std::chrono::hours(hours));
    write(plain);
    EXPECT_FALSE(extras().contains("opensm-qos.conf"));
    EXPECT_EQ(extras().contains("opensm.psl"), hours > 0);
  }
}

TEST_F(RoutingFolder, WithADamagedRecordIsNotReadButCanBeWrittenWithoutLosingAFile) {
  write(by_turns);
  folder.write("weft-files.json", "{");
  EXPECT_THROW(dumps::find_routing_files(folder.path()), InputError);
  write(plain);
  EXPECT_THAT(extras(), ElementsAre("opensm.slvl", "weft-files.json"));
  EXPECT_EQ(dumps::find_routing_files(folder.path()).sl2vl, "");
}

TEST_F(RoutingFolder, IsNotWrittenWhileAnotherRunHoldsIt) {
  std::promise<void> waiting;
  set_log_sink([&](LogLevel, std::string_view) { waiting.set_value(); });
  std::future<void> written;
  {
    const FolderLock reader(folder.path(), FolderLock::Access::Read);
    written = std::async(std::launch::async, [&] { write(plain); });
    ASSERT_EQ(waiting.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
    EXPECT_TRUE(fs::is_empty(folder.path()));
  }
  written.get();
  EXPECT_THAT(extras(), IsEmpty());
}

}  // namespace
}  // namespace weft
