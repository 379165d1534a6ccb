#include "sim/traffic/osu_placement.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/log.hpp"

namespace weft::traffic {
namespace {

double peak_of(const OsuTable& table) { return std::ranges::max(table.rows, {}, &OsuRow::value).value; }

/// What the ports allow over what the table reached.
double shortfall(const Network& network, std::span<const EndpointId> hosts, const OsuTable& table) {
  return OsuModel(network, hosts, *table.benchmark, table.window).wire_limit() / peak_of(table);
}

std::vector<EndpointId> ranks_on(std::span<const EndpointId> ports, std::size_t sharing,
                                 const OsuTable& table) {
  std::vector<EndpointId> ranks = in_blocks(ports.first((table.ranks + sharing - 1) / sharing), sharing);
  ranks.resize(table.ranks);
  return ranks;
}

/// That of the best bandwidth test between two ranks, which is what the hosts themselves cost.
double usual_shortfall(const Network& network, std::span<const EndpointId> ports,
                       std::span<const OsuTable> tables) {
  double least = HUGE_VAL;
  for (const OsuTable& table : tables) {
    if (table.benchmark->gives_time || !(table.benchmark->two_ranks || table.ranks == 2)) continue;
    least = std::min(least, shortfall(network, table.benchmark->two_ranks ? ports : ports.first(2), table));
  }
  return std::isfinite(least) ? least : 1;
}

/// The ranks on a port, from `given` up, that explain the table's bandwidth best and can still reach it.
std::size_t likely_sharing(const Network& network, std::span<const EndpointId> ports, const OsuTable& table,
                           std::size_t given, double usual) {
  std::size_t likely = given;
  double least_miss = shortfall(network, ranks_on(ports, given, table), table) / usual;
  if (least_miss <= shared_wire_factor) return given;
  for (std::size_t more = given + 1; more <= table.ranks / 2; ++more) {
    if (table.ranks / 2 % more != 0) continue;
    const double found = shortfall(network, ranks_on(ports, more, table), table);
    const double miss = std::max(found / usual, usual / found);
    if (found < least_wire_factor || miss >= least_miss) continue;
    likely = more;
    least_miss = miss;
  }
  return likely;
}

/// Pairs are meant to cross the fabric, so at most half of the ranks are on one port.
std::size_t given_sharing(std::size_t ranks, std::size_t ports, const OsuTable& table) {
  if (table.ranks <= ranks) return std::min((ranks + ports - 1) / ports, table.ranks / 2);
  if (ranks == ports && table.ranks % ports == 0) return table.ranks / ports;
  throw InputError(table.origin,
                   fmt::format("measured with {} ranks, but {} are placed on {} host ports; give the hosts "
                               "that ran it, and --ranks-per-port",
                               table.ranks, ranks, ports));
}

}  // namespace

std::vector<std::vector<EndpointId>> placed_tables(const Network& network, std::span<const EndpointId> hosts,
                                                   std::span<const OsuTable> tables, bool certain) {
  std::vector<EndpointId> ports;
  std::ranges::unique_copy(hosts, std::back_inserter(ports));
  if (ports.size() < 2) throw InputError("a fit needs ranks on two or more host ports");
  const double usual = usual_shortfall(network, ports, tables);
  std::vector<std::vector<EndpointId>> placed;
  for (const OsuTable& table : tables) {
    if (table.ranks == 0) {
      placed.emplace_back(hosts.begin(), hosts.end());
      continue;
    }
    const std::size_t given = given_sharing(hosts.size(), ports.size(), table);
    const std::size_t likely = likely_sharing(network, ports, table, given, usual);
    if (likely > given) {
      warn(fmt::format("{}: {} pairs reach {:.0f} MB/s, as if {} ranks shared each port; {} --ranks-per-port",
                       table.origin, table.ranks / 2, peak_of(table), likely,
                       certain ? "if they did, give" : "the fit assumes so, unless you give"));
    }
    placed.push_back(ranks_on(ports, certain ? given : likely, table));
  }
  return placed;
}

}  // namespace weft::traffic
