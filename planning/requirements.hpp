// What the machine needs, where it stands, and how designs are judged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/engine.hpp"
#include "topologies/installation.hpp"

namespace weft::plan {

constexpr unsigned max_adapters_per_host = 64;

/// Hosts of one kind.
struct HostGroup {
  std::string name = "node";
  unsigned hosts = 0;  // in the first phase
  unsigned adapters_per_host = 1;
  std::string speed;              // of an adapter's link; that of the switch's ports, if empty
  std::string adapter;            // a name in the catalogue; the cheapest that will do, if empty
  std::optional<unsigned> units;  // of a chassis
  unsigned hosts_per_chassis = 1;
  std::optional<double> watts;  // of a host
};

/// One purchase.
struct Phase {
  double year = 0;              // from the first purchase
  std::vector<unsigned> hosts;  // that it adds to each group
};

/// What owning the network costs, besides its parts.
struct Ownership {
  double years = 0;
  double spares_percent = 0;
  double support_percent = 0;  // of a part's price, a year
  double price_per_kwh = 0;
  double pue = 1;
};

/// Random bisections, of the kind that `traffic` names.
constexpr std::string_view bisection_workload = "bisection";
constexpr std::string_view all_to_all_workload = "all-to-all";

struct Workload {
  std::string pattern;  // of `weft traffic`, or `bisection_workload`
  double weight = 1;
};

struct Constraints {
  std::optional<double> max_cost;
  std::optional<double> max_total_cost;
  std::optional<double> max_watts;
  std::optional<double> min_gbps;
  std::optional<double> min_gbps_after_failures;
  std::optional<double> min_shift_gbps;
  std::optional<double> min_mix_gbps;
  std::optional<double> max_taper;
  std::optional<double> max_hops;
  std::optional<double> max_cable_m;
  std::optional<double> max_racks;
};

struct Requirements {
  unsigned hosts = 0;
  unsigned adapters_per_host = 1;
  double growth_percent = 0;
  std::string speed;
  std::vector<HostGroup> groups;        // in place of the hosts above
  std::vector<Phase> later_phases;      // in place of growth
  std::vector<std::string> catalogues;  // their paths; a design takes all its parts from one
  std::vector<std::string> columns;     // NAME=HEADING
  std::vector<std::string> families;    // all, if empty
  std::vector<std::string> switches;    // names in the catalogue; all, if empty
  RackLayout racks;
  std::vector<std::string> rack_keys;  // those of `racks` that were given, and override a stored plan's
  std::vector<Rack> rack_positions;    // of the racks that a proposal names
  Ownership ownership;
  Constraints constraints;

  std::vector<std::string> workloads;  // each as [WEIGHT*]PATTERN
  std::optional<unsigned> job_hosts;
  double inner_gbps = 3600;  // of a GPU into its machine's inner network
  std::string traffic = "uniform";
  std::string forwarding;  // each switch's own, if empty
  std::string engine{default_engine};
  unsigned lanes = 8;
  double fail_links_percent = 2;
  unsigned fail_switches = 0;
  unsigned seeds = 0;  // 0 means 3, or 1 in a fabric so large that draws hardly differ and routing is slow
  std::uint64_t seed = 1;
  unsigned bisections = 100;

  /// `groups`, or the one that `hosts` describes, each with its height and power.
  std::vector<HostGroup> host_groups() const;
  /// The first purchase, and those that `later_phases` or the growth add.
  std::vector<Phase> phases() const;
  /// After that many phases, or after all.
  std::size_t adapters(std::size_t phase_count = SIZE_MAX) const;
  /// `workloads`, or else bisections and all-to-all. Throws InputError for one that is malformed.
  std::vector<Workload> mix() const;
  /// `racks` with its defaults.
  RackLayout layout() const;
  /// Hosts are paired, and each adapter sends to the one of its number. Otherwise adapters are paired at
  /// random.
  bool by_rail() const { return traffic == "rail"; }
};

/// Without what has objects of its own in a file.
Fields fields_of(Requirements& needs);
Fields fields_of(HostGroup& group);
Fields fields_of(Ownership& ownership);
Fields fields_of(Constraints& limits);

/// Throws InputError for settings that contradict each other, or that are past the limits.
void check_requirements(const Requirements& needs);

/// A relative path to a catalogue starts at the file's folder.
Requirements read_requirements(const std::string& path);

}  // namespace weft::plan
