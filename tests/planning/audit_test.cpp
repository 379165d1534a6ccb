// The independent audit, over random needs and catalogues.

#include "tests/planning/audit.hpp"

#include <rapidcheck.h>

#include "tests/planning/helpers.hpp"

namespace weft::plan {
namespace {

using test::QuotedPart;

unsigned drawn(unsigned least, unsigned most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}
bool by_chance(unsigned percent) { return drawn(1, 100) <= percent; }

std::vector<QuotedPart> random_parts() {
  std::vector<QuotedPart> parts;
  const auto add = [&](QuotedPart part, unsigned percent, unsigned price) {
    part.name = fmt::format("{}{}", part.kind, parts.size());
    part.price = drawn(price * 500, price * 1500) / 1000.0;
    part.watts = part.kind == "fibre" ? 0 : drawn(0, part.kind == "switch" ? 300 : 15);
    if (by_chance(percent)) parts.push_back(std::move(part));
  };
  const bool twin = by_chance(70);
  const std::string speed = twin ? "NDR" : "HDR";
  const std::string half = twin ? "NDR200" : "HDR100";
  const std::string cage = twin ? "OSFP" : "QSFP56";
  const std::string card = twin ? "QSFP112" : "QSFP56";
  const unsigned per_cage = twin ? 2 : 1;
  for (const unsigned percent : {100, 50}) {
    const unsigned ports = 2 * drawn(3, 8);
    add({.kind = "switch",
         .speed = speed,
         .connector = cage,
         .ports = ports,
         .cages = ports / per_cage,
         .split = drawn(1, 2),
         .units = drawn(1, 3)},
        percent, 5000);
  }
  add({.kind = "switch", .speed = "HDR", .connector = "QSFP56", .ports = 8, .cages = 8}, 30, 2000);
  for (const std::string& rate : {speed, half}) add({"adapter", "", rate, card}, 100, 900);
  add({"adapter", "", "HDR", "QSFP56"}, 60, 500);
  for (const double reach : {1.0 * drawn(1, 3), 1.0 * drawn(3, 8)}) {
    const auto cable = [&](const std::string& rate, const std::string& near, const std::string& far,
                           unsigned links, unsigned legs) {
      add({.kind = "cable",
           .speed = rate,
           .connector = near,
           .far_connector = far,
           .links = links,
           .legs = legs,
           .reach_m = reach},
          70, 200);
    };
    cable(speed, cage, cage, per_cage, 1);
    cable(speed, cage, card, per_cage, per_cage);
    cable(half, cage, card, 2 * per_cage, 2 * per_cage);
    cable("HDR", cage, "QSFP56", per_cage, per_cage);
    cable("HDR", "QSFP56", "QSFP56", 1, 1);
    cable("NDR", "QSFP-DD", "QSFP-DD", 1, 1);  // which fits nothing
  }
  for (const auto& [fibre, reach, percent] : {std::tuple("mmf", drawn(5, 30), 80U), {"smf", 500U, 100U}}) {
    add({.kind = "transceiver",
         .speed = speed,
         .connector = cage,
         .fibre = fibre,
         .links = per_cage,
         .reach_m = 1.0 * reach},
        percent, 2 * reach + 300);
    add({.kind = "transceiver", .speed = speed, .connector = card, .fibre = fibre, .reach_m = 1.0 * reach},
        percent, reach + 200);
    for (const unsigned legs : {1, 2}) {
      add({.kind = "fibre", .fibre = fibre, .legs = legs, .reach_m = 1.0 * drawn(3, 10)}, 70, 20);
      add({.kind = "fibre", .fibre = fibre, .legs = legs, .reach_m = 1.0 * drawn(reach / 2, reach + 3)},
          percent, 60);
    }
  }
  return parts;
}

std::string catalogue_of(const std::vector<QuotedPart>& parts) {
  std::string text =
      "kind,name,speed,connector,far_connector,fibre,ports,cages,split,units,links,legs,reach_m,price,"
      "watts\n";
  for (const QuotedPart& p : parts) {
    text += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", p.kind, p.name, p.speed,
                        p.connector, p.far_connector, p.fibre, p.ports, p.cages, p.split, p.units, p.links,
                        p.legs, p.reach_m, p.price, p.watts);
  }
  return text;
}

Requirements random_needs(const std::string& catalogue, unsigned adapters) {
  Requirements needs{.catalogues = {catalogue}, .engine = "updn", .fail_links_percent = 0, .bisections = 1};
  needs.workloads = {"bisection"};
  needs.ownership.spares_percent = by_chance(50) ? 0 : 25;
  for (unsigned i = drawn(1, 2); i > 0; --i) {
    needs.groups.push_back({fmt::format("kind{}-", i), drawn(1, 14),
                            needs.groups.empty() ? adapters : drawn(1, 2), by_chance(30) ? "200G" : "", "",
                            drawn(1, 4), by_chance(30) ? 4U : 1U, drawn(0, 400)});
  }
  for (unsigned i = drawn(0, 2); i > 0; --i) {
    needs.later_phases.push_back({0, std::vector<unsigned>(needs.groups.size())});
    needs.later_phases.back().hosts[drawn(0, needs.groups.size() - 1)] = drawn(1, 16);
  }
  needs.racks = {.rack_units = drawn(6, 42), .racks_per_row = drawn(1, 6), .rack_width_m = 0.3 * drawn(2, 5)};
  if (by_chance(50)) needs.racks.rack_watts = drawn(1700, 5000);
  return needs;
}

class Audited : public Planning {
 protected:
  /// Writes and audits one of the designs that can be built. False if there is none.
  bool audit_any(PlanRequest request, const std::vector<QuotedPart>& parts, const std::string& name) {
    request.needs.constraints.max_cost = 0;  // so that none is routed
    std::vector<Design> designs;
    try {
      designs = make_plan(request).designs;
    } catch (const JobFailure&) {
      return false;
    }
    std::erase_if(designs, [](const Design& design) { return !design.bill; });
    if (designs.empty()) return false;
    const Design& design = designs[drawn(0, designs.size() - 1)];
    request.choose = design.id;
    request.out = folder.path(name);
    make_plan(request);
    const test::Audit found =
        test::audit(request.out, parts, request.expand, request.needs.ownership.spares_percent);
    RC_LOG() << design.id << ": " << design.shape << '\n'
             << catalogue_of(parts) << folder.read(name + "/cables.csv");
    RC_ASSERT(found.faults == std::vector<std::string>());
    RC_ASSERT(found.costs.size() == request.needs.phases().size());
    for (std::size_t i = 0; i < found.costs.size(); ++i) {
      RC_ASSERT(std::abs(found.costs[i] - design.bill->orders[i].cost) < 1e-6);
      RC_ASSERT(found.left_over[i] == design.bill->orders[i].left_over);
    }
    const std::size_t before = request.expand.empty() ? 0 : load_fabric(request.expand).graph().host_count();
    RC_ASSERT(design.structure.adapters == before + request.needs.adapters());
    ++seen[design.family];
    for (const auto& [kind, count] : found.seen) seen[kind] += count;
    return true;
  }

  std::map<std::string, std::size_t> seen;
};

TEST_F(Audited, EveryPlanAndExpansionCanBeOrderedAndInstalled) {
  EXPECT_TRUE(rc::check([&] {
    const std::vector<QuotedPart> parts = random_parts();
    const std::string catalogue = folder.write("parts.csv", catalogue_of(parts));
    const unsigned adapters = 1U << drawn(0, 2);
    RC_PRE(audit_any({random_needs(catalogue, adapters)}, parts, "first"));
    audit_any({.needs = random_needs(catalogue, adapters), .expand = folder.path("first/fabric.json")}, parts,
              "second");
  }));
  for (const char* kind :
       {"fattree", "rail", "rail-only", "multi-plane", "dragonfly+", "hyperx", "torus", "folded-torus",
        "expansion", "cable", "cable splitter", "fibre", "fibre splitter", "transceiver", "move", "replace"})
    EXPECT_GT(seen[kind], 0U) << kind;
}

TEST_F(Audited, TheAuditFindsFaults) {
  std::vector<QuotedPart> parts{
      {.kind = "switch", .name = "s", .speed = "HDR", .connector = "Q", .ports = 8, .cages = 8, .price = 9},
      {.kind = "adapter", .name = "a", .speed = "HDR", .connector = "Q", .price = 2},
      {.kind = "cable",
       .name = "c",
       .speed = "HDR",
       .connector = "Q",
       .far_connector = "Q",
       .reach_m = 3,
       .price = 1}};
  stored(request_for(16, "fattree-1", catalogue_of(parts)));
  const auto faults_if = [&](const std::function<void(std::vector<QuotedPart>&)>& change) {
    std::vector<QuotedPart> changed = parts;
    change(changed);
    return test::audit(folder.path("order"), changed, "", 0).faults;
  };
  EXPECT_THAT(faults_if([](auto&) {}), ElementsAre());
  EXPECT_THAT(faults_if([](auto& all) { all[2].reach_m = 2; }), Contains(HasSubstr("too short")));
  EXPECT_THAT(faults_if([](auto& all) { all[1].connector = "O"; }), Contains(HasSubstr("does not fit")));
  EXPECT_THAT(faults_if([](auto& all) { all[0].cages = 4; }), Contains(HasSubstr("two plugs")));
  EXPECT_THAT(faults_if([](auto& all) { all[0].units = 2; }), Contains(HasSubstr("no room")));
  EXPECT_THAT(faults_if([](auto& all) { all[0].price = 8; }), Contains(HasSubstr("does not add up")));
}

}  // namespace
}  // namespace weft::plan
