// Scores a discovery result against a file of expected links, where no true network is known.
//
// A listed link is found if its ends lie on one cable or segment, so a segment may be listed by any links
// that join its ports.
#pragma once

#include "harness/ethernet/known_ports.hpp"
#include "harness/ethernet/score.hpp"

namespace weft::eth {

/// The positions in `Topology::nodes` of the devices that a name may mean.
using DeviceFinder = std::function<std::vector<std::size_t>(const std::string& name)>;

/// By name, by the label of a walk, by any address, or by a name with or without its domain.
DeviceFinder device_finder(const Topology& found, const KnownPorts& ports);

struct LinkScope {
  /// The list has only some of the links, so a link is wrong only if the list gives one of its ports another.
  bool partial = false;
  /// Unless this is set, a list without a link to any station is partial for such links.
  bool complete = false;
  /// Links that no list needs to have. Those that are down are among them.
  std::function<bool(const Link&)> is_optional;
};

struct LinkComparison {
  Score score;
  // In the order of the score's `missing` and `wrong`. An end of a missing link has the names that the result
  // uses, and no `node` among the result's if its device was not found.
  std::vector<Link> missing;
  std::vector<Link> wrong;
  std::vector<bool> is_found;  // for each listed link
};

LinkComparison compare_links(std::span<const Link> listed, const Topology& found, const KnownPorts& ports,
                             const DeviceFinder& devices, const LinkScope& scope = {});

/// Those of the score's figures that mean something against a list.
std::vector<Figure> listed_figures(const Score& score);

/// A line for each missing, wrong and repeated link.
std::string fault_lines(const Score& score);

/// "12 of 13 links; 1 missing, 1 wrong"
std::string listed_summary(const Score& score);

}  // namespace weft::eth
