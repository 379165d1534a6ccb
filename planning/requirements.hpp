// What the machine needs, where it stands, and how designs are judged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/engine.hpp"
#include "support/fields.hpp"

namespace weft::plan {

constexpr unsigned max_adapters_per_host = 64;

struct RackLayout {
  unsigned hosts_per_rack = 32;
  unsigned host_units = 1;
  unsigned rack_units = 42;
  unsigned racks_per_row = 16;
  double rack_width_m = 0.6;
  double row_pitch_m = 2.4;
  double tray_m = 0.3;   // from the top of a rack to the cable tray
  double slack_m = 0.5;  // added to every cable
};

struct Constraints {
  std::optional<double> max_cost;
  std::optional<double> max_watts;
  std::optional<double> min_gbps;
  std::optional<double> min_gbps_after_failures;
  std::optional<double> min_shift_gbps;
  std::optional<double> max_taper;
  std::optional<double> max_hops;
  std::optional<double> max_cable_m;
  std::optional<double> max_racks;
};

struct Requirements {
  unsigned hosts = 0;
  unsigned adapters_per_host = 1;
  double growth_percent = 0;
  std::string catalogue;              // its path
  std::vector<std::string> families;  // all, if empty
  std::vector<std::string> switches;  // names in the catalogue; all, if empty
  RackLayout racks;
  Constraints constraints;

  std::string traffic = "uniform";
  std::string engine{default_engine};
  unsigned lanes = 8;
  double fail_links_percent = 2;
  unsigned fail_switches = 0;
  unsigned seeds = 0;  // 0 means 3, or 1 in a fabric so large that draws hardly differ and routing is slow
  std::uint64_t seed = 1;
  unsigned bisections = 100;

  unsigned grown_hosts() const;
  std::size_t grown_adapters() const { return std::size_t{grown_hosts()} * adapters_per_host; }
  /// Hosts are paired, and each adapter sends to the one of its number. Otherwise adapters are paired at
  /// random.
  bool by_rail() const { return traffic == "rail"; }
};

/// Without the racks and the constraints, which are objects of their own in a file.
Fields fields_of(Requirements& needs);
Fields fields_of(RackLayout& racks);
Fields fields_of(Constraints& limits);

/// A relative path to the catalogue starts at the file's folder.
Requirements read_requirements(const std::string& path);

}  // namespace weft::plan
