#include "planning/costing.hpp"

#include <algorithm>
#include <map>

#include "support/error.hpp"

namespace weft::plan {
namespace {

bool is_bought(Work work) { return work == Work::Buy || work == Work::Growth; }

void choose_cable(const Fabric& fabric, CableId id, const Catalogue& catalogue, double estimate_m,
                  CableOrder& order) {
  const Cable& cable = fabric.cables()[id];
  if (order.part && order.length_m > order.part->reach_m) {
    throw JobFailure(fmt::format("the cable at port {} of '{}' is {} m long, but {} reaches {} m",
                                 cable.a.port, fabric.node(cable.a.node).description, *order.length_m,
                                 order.part->name, order.part->reach_m));
  }
  if (!order.length_m) order.length_m = order.part ? order.part->reach_m : estimate_m;
  if (order.part || !is_bought(order.work)) return;
  order.part = catalogue.cheapest(PartKind::Cable, cable.rate.speed, *order.length_m);
  if (!order.part)
    throw JobFailure(fmt::format("no {} cable reaches {} m", to_string(cable.rate.speed), *order.length_m));
}

const Part* choose_adapter(const Fabric& fabric, NodeId id, const Catalogue& catalogue) {
  if (!catalogue.cheapest(PartKind::Adapter, LinkSpeed::Unknown)) return nullptr;
  const LinkSpeed speed = fabric.cables()[*fabric.cable_at({id, PortNumber{1}})].rate.speed;
  const Part* adapter = catalogue.cheapest(PartKind::Adapter, speed);
  if (!adapter) throw JobFailure(fmt::format("no adapter runs at {}", to_string(speed)));
  return adapter;
}

}  // namespace

Costing cost(const Blueprint& blueprint, const Catalogue& catalogue, const RackLayout& layout) {
  const Fabric& fabric = blueprint.fabric;
  Costing costing{lay_out(blueprint, layout), blueprint.cables};
  Bill& bill = costing.bill;
  bill.racks = costing.floor.racks;
  std::map<const Part*, PartCount> counts;
  const auto buy = [&](const Part* part, Work work) {
    if (part) ++(work == Work::Buy ? counts[part].count : counts[part].for_growth);
  };
  for (const NodeId id : fabric.nodes().ids()) {
    const NodeOrder& order = blueprint.nodes[id];
    if (is_bought(order.work))
      buy(order.model ? order.model : choose_adapter(fabric, id, catalogue), order.work);
  }
  for (const CableId id : fabric.cables().ids()) {
    const Cable& cable = fabric.cables()[id];
    const auto& places = costing.floor.places;
    CableOrder& order = costing.cables[id];
    choose_cable(fabric, id, catalogue, cable_length_m(places[cable.a.node], places[cable.b.node], layout),
                 order);
    bill.moved_cables += order.work == Work::Move ? 1 : 0;
    if (!is_bought(order.work)) continue;
    buy(order.part, order.work);
    bill.longest_cable_m = std::max(bill.longest_cable_m, *order.length_m);
  }
  for (const auto& [part, count] : counts) {
    bill.parts.push_back({*part, count.count, count.for_growth});
    bill.cost += part->price * static_cast<double>(count.count);
    bill.growth_cost += part->price * static_cast<double>(count.for_growth);
    bill.watts += part->watts * static_cast<double>(count.count + count.for_growth);
  }
  return costing;
}

}  // namespace weft::plan
