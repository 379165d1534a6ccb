// A design before it is placed, priced and judged. Its parts belong to the catalogue, which must outlive it.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "planning/catalogue.hpp"
#include "planning/requirements.hpp"

namespace weft::plan {

/// What becomes of a node or a cable. `Growth` is bought later; a moved cable is one that the site has.
enum class Work : std::uint8_t { Buy, Growth, Keep, Move };
constexpr std::array<std::string_view, 4> work_names{"new", "growth", "keep", "move"};

struct NodeOrder {
  Work work = Work::Buy;
  const Part* model = nullptr;  // of a switch that is bought
};

/// What is not given is worked out from the floor plan and the catalogue.
struct CableOrder {
  Work work = Work::Buy;
  const Part* part = nullptr;
  std::optional<double> length_m;
  std::optional<PortRef> moved_from;  // where end `b` is today
};

struct Blueprint {
  Fabric fabric;  // the machine once it has grown
  IdVector<NodeId, NodeOrder> nodes;
  IdVector<CableId, CableOrder> cables;
};

/// Blueprints are large and quick to build, so a search keeps only the means to build them.
struct Candidate {
  std::string family;
  std::string shape;  // in words
  std::string model;  // the switch
  std::function<Blueprint()> build;
};

struct Family {
  std::string_view name;
  std::vector<Candidate> (*candidates)(const Requirements& needs, const Part& model);
};

std::span<const Family> families();

/// Ways to add `needs.hosts` hosts, and room for growth, to a fabric with switches of this model.
std::vector<Candidate> expansions(const Fabric& fabric, const Requirements& needs, const Part& model);
/// Ways that need no new switch.
std::vector<Candidate> expansions_in_place(const Fabric& fabric, const Requirements& needs);

}  // namespace weft::plan
