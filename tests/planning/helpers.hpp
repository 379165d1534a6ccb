#pragma once

#include <algorithm>

#include "planning/planning.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/load.hpp"

namespace weft::plan {

using test::source_path;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// Whole links, without connectors.
inline const std::string small_parts =
    "kind,name,speed,ports,reach_m,price,watts\n"
    "switch,s8,HDR,8,,1000,100\n"
    "cable,short,HDR,,3,10,0\n"
    "cable,long,HDR,,100,50,5\n"
    "adapter,card,HDR,,,200,20\n";

/// Twin-port cages that can be split.
inline const std::string twin_parts =
    "kind,name,speed,ports,cages,split,connector,far_connector,links,legs,fibre,reach_m,price,watts\n"
    "switch,t8,NDR,8,4,2,OSFP,,,,,,1000,100\n"
    "adapter,card,NDR,,,,QSFP112,,,,,,200,20\n"
    "adapter,half-card,NDR200,,,,QSFP112,,,,,,120,15\n"
    "cable,twin,NDR,,,,OSFP,,2,1,,3,20,0\n"
    "cable,y,NDR,,,,OSFP,QSFP112,2,2,,3,30,0\n"
    "cable,hydra,NDR200,,,,OSFP,QSFP112,4,4,,3,40,0\n"
    "transceiver,two,NDR,,,,OSFP,,2,,MMF,50,100,15\n"
    "transceiver,one,NDR,,,,QSFP112,,1,,MMF,50,60,8\n"
    "fibre,straight,,,,,,,,,MMF,30,5,\n"
    "fibre,split,,,,,,,,2,MMF,30,9,\n";

using Counts = std::map<std::string, std::size_t>;

inline Counts counts_of(const Order& order) {
  Counts counts;
  for (const PartCount& line : order.parts) counts[line.part.name] = line.count;
  return counts;
}

class Planning : public ::testing::Test {
 protected:
  PlanRequest request_for(unsigned hosts, const std::string& choose = "",
                          const std::string& parts = small_parts) const {
    return {.needs = {.hosts = hosts,
                      .catalogues = {folder.write("parts.csv", parts)},
                      .seeds = 2,
                      .bisections = 30},
            .choose = choose};
  }
  static Design chosen(const PlanRequest& request) {
    const Plan plan = make_plan(request);
    return plan.designs.at(plan.chosen.value());
  }
  static Counts first_order(const PlanRequest& request) {
    return counts_of(chosen(request).bill.value().orders[0]);
  }
  static const Design& design_named(const Plan& plan, const std::string& id) {
    return plan.designs.at(std::ranges::find(plan.designs, id, &Design::id) - plan.designs.begin());
  }
  /// Writes the design, and returns the path of its fabric.
  std::string stored(PlanRequest request, const std::string& name = "order") const {
    request.out = folder.path(name);
    EXPECT_TRUE(make_plan(request).passed());
    return folder.path(name + "/fabric.json");
  }

  test::ScratchFolder folder;
};

}  // namespace weft::plan
