#include "routing/verify/deadlock_freedom.hpp"

#include <map>

#include <gtest/gtest.h>

namespace weft {
namespace {

using enum SafeRoutes;

TEST(DeadlockFreedom, NamesTheTrafficUnderWhichItHolds) {
  EXPECT_EQ(to_string(DeadlockFreedom{All, All, All}), "yes");
  EXPECT_EQ(to_string(DeadlockFreedom{All, All, None}), "only with path records");
  EXPECT_EQ(to_string(DeadlockFreedom{All, None, None}), "only on own SLs");
  EXPECT_EQ(to_string(DeadlockFreedom{All, Hosts, Hosts}), "on own SLs; hosts always");
  EXPECT_EQ(to_string(DeadlockFreedom{Hosts, Hosts, Hosts}), "hosts only");
  EXPECT_EQ(to_string(DeadlockFreedom{Hosts, None, None}), "hosts only, on own SLs");
  EXPECT_EQ(to_string(DeadlockFreedom{None, None, All}), "only on SL 0");
  EXPECT_EQ(to_string(DeadlockFreedom{None, None, None}), "NO");
}

TEST(DeadlockFreedom, HasOtherWordsForEachCase) {
  std::map<std::string, int> cases;
  for (const SafeRoutes own : {None, Hosts, All}) {
    for (const SafeRoutes connections : {None, Hosts, All}) {
      for (const SafeRoutes level0 : {None, Hosts, All}) {
        if (connections <= own) ++cases[to_string(DeadlockFreedom{own, connections, level0})];
      }
    }
  }
  EXPECT_EQ(cases.size(), 18);
}

}  // namespace
}  // namespace weft
