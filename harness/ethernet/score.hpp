// Scores a discovered Ethernet topology against the truth.
//
// No protocol shows an unmanaged switch itself, so the truth is a list of segments: the ports of hosts and
// managed switches that hear each other. A segment of n ports is n - 1 links. A reported link is right if its
// ends are on one segment, or have only switches between them that were not polled.
#pragma once

#include <array>
#include <memory>
#include <set>

#include "harness/ethernet/true_ends.hpp"
#include "support/figure.hpp"

namespace weft::eth {

struct ReportedEnd {
  End said;
  std::optional<TrueEnd> meant;  // nothing if there is no such device
};

struct FoundMap;

struct Score {
  std::size_t expected = 0;
  std::size_t found = 0;
  std::size_t switch_links_expected = 0;
  std::size_t switch_links_found = 0;
  std::size_t reported = 0;
  std::size_t duplicates = 0;     // right links that repeat another, as when one device is taken for two
  std::size_t separate_bmcs = 0;  // placed rightly, but not known to be part of their hosts
  std::size_t unpaired = 0;       // cables of rightly linked aggregates whose members could not be paired
  std::vector<std::string> wrong;
  std::vector<std::string> wrong_vlans;
  std::vector<std::string> undecided;  // not found, and discovery says so of one of its ends
  std::vector<std::string> missing;    // not found, and not reported as undecided
  std::vector<std::string> repeated;   // the duplicates
  // Where those are, in the same order.
  std::vector<std::array<ReportedEnd, 2>> wrong_ends;
  std::vector<EthernetPortRef> undecided_ports;
  std::vector<EthernetPortRef> missing_ports;
  // On a network whose truth is not known, which is scored against a file of expected links.
  std::size_t unlisted = 0;             // links that the file does not cover
  std::shared_ptr<const FoundMap> map;  // only for a page

  /// Each is 1 when there is nothing to count.
  double precision() const;
  double recall() const;
  double switch_recall() const;
  /// Everything that is not as it should be, but for separate BMCs.
  std::size_t faults() const { return expected - found + wrong.size() + wrong_vlans.size() + duplicates; }
  bool passed() const { return wrong.empty() && missing.empty() && wrong_vlans.empty() && duplicates == 0; }
};

std::vector<Figure> figures_of(const Score& score);

/// `polled` names the devices whose agents answered.
Score score(const EthernetNetwork& truth, const std::set<std::string>& polled, const Topology& found);

}  // namespace weft::eth
