// In a rail-optimised fabric, machines come in units, and the same card of every machine of a unit is on the
// same leaf. Cards are told apart by what follows the host name in a description, such as "mlx5_3".
#include <algorithm>
#include <cmath>

#include "analysis/diagnosis/deviations.hpp"
#include "topologies/machines.hpp"
#include "topologies/scanner.hpp"

namespace weft::diagnosis {
namespace {

struct Card {
  std::string name;  // with the port, for an adapter that has several cabled
  PortRef port;
  SwitchId leaf{};
};

struct CabledMachine {
  std::string name;
  std::vector<Card> cards;
};

struct Unit {
  std::vector<const CabledMachine*> machines;
  std::map<std::string, SwitchId> rails;  // by card; empty unless there are two or more
};

std::vector<CabledMachine> cabled_machines(const Fabric& fabric) {
  std::vector<CabledMachine> found;
  for (const Machine& machine : machines(fabric.draft())) {
    if (machine.nameless) continue;
    std::vector<Card>& cards = found.emplace_back(CabledMachine{machine.name}).cards;
    for (const Guid guid : machine.adapters) {
      const NodeId id = fabric.find_node(guid).value();
      Scanner words(fabric.node(id).description);
      words.take_word();
      for (const PortNumber port : fabric.node(id).external_ports()) {
        const auto peer = fabric.peer({id, port});
        if (!peer || !fabric.node(peer->node).is_switch()) continue;
        const std::string name(words.rest());
        cards.push_back({raw(port) == 1 ? name : fmt::format("{} port {}", name, port),
                         {id, port},
                         fabric.graph().switch_of(peer->node)});
      }
    }
  }
  std::ranges::sort(found, {}, &CabledMachine::name);
  return found;
}

/// Gives each leaf to the card that it has most of, if at least half of the machines agree.
void find_rails(Unit& unit, std::uint32_t label, const Blocks& blocks) {
  std::map<std::pair<std::string, SwitchId>, std::size_t> counts;
  for (const CabledMachine* machine : unit.machines) {
    for (const Card& card : machine->cards) {
      if (blocks.of_upper[raw(card.leaf)] == label) ++counts[{card.name, card.leaf}];
    }
  }
  std::vector<std::pair<std::pair<std::string, SwitchId>, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  std::set<SwitchId> used;
  for (const auto& [rail, count] : ranked) {
    if (2 * count >= unit.machines.size() && !unit.rails.contains(rail.first) &&
        used.insert(rail.second).second)
      unit.rails.insert(rail);
  }
  if (unit.rails.size() < 2) unit.rails.clear();
}

std::size_t cards_in_place(const Unit& unit, const CabledMachine& machine) {
  return std::ranges::count_if(machine.cards, [&](const Card& card) {
    return unit.rails.contains(card.name) && unit.rails.at(card.name) == card.leaf;
  });
}

/// With two rails, a machine that has one card astray fits two units. Names run in order within a unit, so it
/// goes to the one whose sound machines are nearer by name, and else to the smaller.
void settle_machines(std::map<std::uint32_t, Unit>& units, const Blocks& blocks, const CabledMachine* first) {
  std::map<std::uint32_t, double> centres;
  for (const auto& [label, unit] : units) {
    std::ptrdiff_t sound = 0, places = 0;
    for (const CabledMachine* machine : unit.machines) {
      if (cards_in_place(unit, *machine) < unit.rails.size()) continue;
      ++sound;
      places += machine - first;
    }
    centres[label] = static_cast<double>(places) / static_cast<double>(std::max<std::ptrdiff_t>(sound, 1));
  }
  std::map<std::uint32_t, std::vector<const CabledMachine*>> settled;
  for (const auto& [label, unit] : units) {
    for (const CabledMachine* machine : unit.machines) {
      const auto fit = [&, own = label](std::uint32_t id) {
        const Unit& other = units.at(id);
        return std::tuple(cards_in_place(other, *machine),
                          -std::abs(static_cast<double>(machine - first) - centres[id]),
                          (id == own ? 1 : 0) - std::ssize(other.machines));
      };
      std::uint32_t best = label;
      for (const Card& card : machine->cards) {
        const std::uint32_t id = blocks.of_upper[raw(card.leaf)];
        if (units.contains(id) && std::get<0>(fit(id)) > 0 && fit(id) > fit(best)) best = id;
      }
      settled[best].push_back(machine);
    }
  }
  for (auto& [label, unit] : units) unit.machines = settled[label];
}

/// Two thirds of the cards in units with rails must be in place.
bool is_rail_optimised(const std::map<std::uint32_t, Unit>& units) {
  std::size_t cards = 0, in_place = 0;
  for (const auto& [label, unit] : units) {
    for (const CabledMachine* machine : unit.machines) {
      cards += unit.rails.empty() ? 0 : machine->cards.size();
      in_place += cards_in_place(unit, *machine);
    }
  }
  return 3 * in_place >= 2 * cards;
}

void add_missing_adapters(const Survey& survey, const Unit& unit, const CabledMachine& machine,
                          Findings& findings) {
  if (2 * cards_in_place(unit, machine) < unit.rails.size()) return;
  for (const auto& [card, leaf] : unit.rails) {
    if (std::ranges::count(machine.cards, card, &Card::name) > 0) continue;
    const NodeId node = survey.graph.node_of(leaf);
    const Card& sibling = machine.cards.front();
    const PortRef like{node, survey.fabric.peer(sibling.port).value().port};
    const bool is_free =
        raw(like.port) <= survey.fabric.node(node).port_count() && !survey.fabric.cable_at(like);
    findings.push_back({Kind::MissingAdapter,
                        fmt::format("{} has no {} on the fabric. The rest of its unit has that card on {}{}.",
                                    machine.name, card, survey.name(leaf),
                                    is_free ? fmt::format(", where port {} is free", like.port) : ""),
                        {node, sibling.port.node}});
  }
}

}  // namespace

void add_rail_deviations(const Survey& survey, Deviations& deviations, Findings& findings) {
  const std::vector<CabledMachine> all = cabled_machines(survey.fabric);
  std::vector<Bundles> leaves(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Card& card : all[i].cards) ++leaves[i][raw(card.leaf)];
  }
  const Blocks blocks = find_blocks(leaves, survey.graph.switch_count());
  std::map<std::uint32_t, Unit> units;
  for (std::size_t i = 0; i < all.size(); ++i) units[blocks.of_lower[i]].machines.push_back(&all[i]);
  std::map<SwitchId, std::string> card_of_leaf;
  for (auto& [label, unit] : units) {
    find_rails(unit, label, blocks);
    for (const auto& [card, leaf] : unit.rails) card_of_leaf[leaf] = card;
  }
  settle_machines(units, blocks, all.data());
  settle_machines(units, blocks, all.data());  // now that the sizes are right
  if (!is_rail_optimised(units)) return;
  for (const auto& [label, unit] : units) {
    if (unit.rails.empty()) continue;
    for (const CabledMachine* machine : unit.machines) {
      for (const Card& card : machine->cards) {
        const auto rail = unit.rails.find(card.name);
        const auto there = card_of_leaf.find(card.leaf);
        const bool on_a_rail = there != card_of_leaf.end();
        if (rail != unit.rails.end() ? rail->second == card.leaf
                                     : !on_a_rail || blocks.of_upper[raw(card.leaf)] == label)
          continue;
        deviations.strays.push_back(
            {survey.fabric.cable_at(card.port).value(), on_a_rail && there->second != card.name
                                                            ? "is on the rail of " + there->second
                                                            : "is outside its machine's unit"});
        if (rail != unit.rails.end())
          deviations.holes.push_back({card.port.node, survey.graph.node_of(rail->second)});
      }
      add_missing_adapters(survey, unit, *machine, findings);
    }
  }
}

}  // namespace weft::diagnosis
