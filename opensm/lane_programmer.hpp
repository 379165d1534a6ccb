// Gets a routing's SL-to-VL tables and arbitration into the ports, through OpenSM's QoS manager.
//
// That manager sends a table only if it differs from its own copy. The copy starts as all zeros, which is
// also a table of weave's; it is zeroed when a packet is lost; and it misses in port 0 after optimised
// programming. In each of those cases, this has OpenSM send every table.
#pragma once

#include <optional>
#include <set>

#include "opensm/subnet_view.hpp"
#include "routing/lane_plan.hpp"

namespace weft::ib {

class LaneProgrammer {
 public:
  explicit LaneProgrammer(osm_opensm_t& opensm) : opensm_(opensm) {}

  /// Takes the plan of a new routing that has more than one lane, and logs what becomes of the site's QoS.
  void adopt(const Fabric& fabric, LanePlan plan);
  /// The routing in force has no plan, so the ports go back to the site's tables.
  void withdraw() { plan_.reset(); }

  // OpenSM's hooks, for as long as there is a plan.
  void map_levels(const osm_physp_t& out, PortNumber in, ib_slvl_table_t& table);
  void weigh_lanes(const osm_physp_t& port, std::span<ib_vl_arb_element_t> block, unsigned block_number);

  // The stages of a sweep, in order. They must be called without the subnet's lock.
  void after_discovery();
  void after_routing();
  void after_sweep();

 private:
  struct Plan {
    Fabric fabric;
    LanePlan lanes;
  };
  void log_plan() const;
  std::uint32_t unanswered() const;

  osm_opensm_t& opensm_;
  std::optional<Plan> plan_;
  std::set<VirtualLane> rescued_;  // those that the log has named
  bool programmed_ = false;        // ports may hold tables of a plan
  bool site_has_qos_ = true;       // false while `program_qos` stands in for a site that has none
  bool folded_ = false;            // in this sweep, a port did not yet operate a lane of its table
  std::uint32_t unanswered_before_ = 0;
  unsigned extra_sweeps_ = 0;  // in a row
};

}  // namespace weft::ib
