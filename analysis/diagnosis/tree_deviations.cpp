// In a block, every lower switch has the same number of cables to every upper one. A switch that keeps to
// that for the most part is a member, and its departures are faults. The others, such as a storage leaf with
// two uplinks, were cabled that way on purpose and are left alone.
#include <algorithm>

#include "analysis/diagnosis/deviations.hpp"
#include "support/divide_up.hpp"

namespace weft::diagnosis {
namespace {

struct Block {
  std::vector<std::uint32_t> lowers;
  std::set<std::uint32_t> uppers;  // those that are cabled to at least half of the lowers
  unsigned bundle = 0;             // the cables between a lower and an upper

  unsigned uplinks() const { return bundle * static_cast<unsigned>(uppers.size()); }
};

unsigned cables_to(const Bundles& bundles, std::uint32_t to) {
  const auto found = bundles.find(to);
  return found == bundles.end() ? 0 : found->second;
}

class TreePattern {
 public:
  TreePattern(const Survey& survey, Deviations& found)
      : survey_(survey), up_(survey.levels.up), found_(found) {}

  void compare() {
    for (std::uint32_t id = 0; id < up_.size(); ++id) {
      if (survey_.blocks.of_lower[id] != no_block) blocks_[survey_.blocks.of_lower[id]].lowers.push_back(id);
    }
    for (auto& [label, block] : blocks_) {
      find_uppers(label, block);
      find_bundle(block);
      add_sparse_uppers(label, block);
      if (block.bundle > 0 && !is_uneven(block)) add_holes(block);
    }
    add_holes_below_bare_switches();
    crosses_tiers_by_design_ = has_many_unexplained_shortcuts();
    for (const SwitchId id : survey_.graph.switches()) add_strays(id);
  }

 private:
  void find_uppers(std::uint32_t label, Block& block) const {
    Bundles lowers_at;
    for (const std::uint32_t lower : block.lowers) {
      for (const auto& [upper, cables] : up_[lower])
        lowers_at[upper] += survey_.blocks.of_upper[upper] == label;
    }
    for (const auto& [upper, count] : lowers_at) {
      if (2 * count >= block.lowers.size()) block.uppers.insert(upper);
    }
  }

  /// The widest that a third of the bundles reach, and that the lowers have the uplinks for.
  void find_bundle(Block& block) const {
    std::vector<unsigned> widths;
    unsigned most_uplinks = 0;
    for (const std::uint32_t lower : block.lowers) {
      most_uplinks = std::max(most_uplinks, cable_count(up_[lower]));
      for (const auto& [upper, cables] : up_[lower]) {
        if (block.uppers.contains(upper)) widths.push_back(cables);
      }
    }
    if (widths.empty()) return;
    std::ranges::sort(widths, std::greater());
    block.bundle =
        std::min<unsigned>(widths[(widths.size() - 1) / 3], divide_up(most_uplinks, block.uppers.size()));
  }

  /// An upper that has lost most of its cables still belongs, if the lowers are short of uplinks without it.
  void add_sparse_uppers(std::uint32_t label, Block& block) const {
    for (const std::uint32_t lower : block.lowers) {
      for (const auto& [upper, cables] : up_[lower]) {
        if (survey_.blocks.of_upper[upper] == label &&
            block.uplinks() + block.bundle <= usual_uplinks(tier_of(lower)))
          block.uppers.insert(upper);
      }
    }
  }

  unsigned lacking(const Block& block, std::uint32_t lower) const {
    unsigned count = 0;
    for (const std::uint32_t upper : block.uppers)
      count += block.bundle - std::min(block.bundle, cables_to(up_[lower], upper));
    return count;
  }

  /// As when 18 uplinks are spread over 4 spines: most lowers agree on a number that the uppers do not
  /// divide.
  bool is_uneven(const Block& block) const {
    std::map<unsigned, std::size_t> totals;
    for (const std::uint32_t lower : block.lowers) ++totals[cable_count(up_[lower])];
    const auto usual = *std::ranges::max_element(totals, {}, [](const auto& entry) { return entry.second; });
    return !totals.contains(block.uplinks()) && usual.second > 1 &&
           4 * usual.second >= 3 * block.lowers.size() &&
           usual_uplinks(tier_of(block.lowers[0])) != block.uplinks();
  }

  unsigned tier_of(std::uint32_t id) const { return survey_.levels.tiers[SwitchId{id}]; }
  NodeId node_of(std::uint32_t id) const { return survey_.graph.node_of(SwitchId{id}); }

  /// What a tenth of the tier reaches, so that many missing cables do not lower it.
  unsigned usual_uplinks(unsigned tier) const {
    const auto [entry, fresh] = usual_uplinks_.emplace(tier, 0);
    std::vector<unsigned> totals;
    for (std::uint32_t id = 0; fresh && id < up_.size(); ++id) {
      if (tier_of(id) == tier) totals.push_back(cable_count(up_[id]));
    }
    std::ranges::sort(totals);
    return totals.empty() ? entry->second : entry->second = totals[(totals.size() - 1) * 9 / 10];
  }

  unsigned cables_down(std::uint32_t id) const {
    return survey_.graph.hosts_at(SwitchId{id}) + cable_count(survey_.levels.neighbours[id]) -
           cable_count(up_[id]);
  }

  /// A switch with the usual cables down is a member however many uplinks it has lost.
  bool is_member(const Block& block, std::uint32_t lower, unsigned most_down) const {
    const unsigned holes = lacking(block, lower), extras = cable_count(up_[lower]) + holes - block.uplinks();
    if (std::max(holes, extras) <= 1 || 2 * std::max(holes, extras) < block.uplinks()) return true;
    return extras == 0 && (2 * holes <= block.uplinks() || 2 * cables_down(lower) > most_down);
  }

  void add_holes(const Block& block) {
    unsigned most_down = 0;
    for (const std::uint32_t lower : block.lowers) most_down = std::max(most_down, cables_down(lower));
    for (const std::uint32_t lower : block.lowers) {
      if (!is_member(block, lower, most_down)) continue;
      block_of_member_[lower] = &block;
      for (const std::uint32_t upper : block.uppers) {
        for (unsigned have = cables_to(up_[lower], upper); have < block.bundle; ++have)
          add_hole(lower, upper);
      }
    }
    upper_members_.insert(block.uppers.begin(), block.uppers.end());
  }

  void add_hole(std::uint32_t lower, std::uint32_t upper) {
    found_.holes.push_back({node_of(lower), node_of(upper)});
    holes_above_.insert(lower);
    with_holes_.insert({lower, upper});
  }

  /// In a pod of one leaf, a spine that loses its cable is in no block.
  void add_holes_below_bare_switches() {
    std::map<unsigned, std::vector<std::uint32_t>> bare, alone;  // by the lower tier
    for (std::uint32_t id = 0; id < up_.size(); ++id) {
      if (tier_of(id) != 0 && survey_.blocks.of_upper[id] == no_block) bare[tier_of(id) - 1].push_back(id);
    }
    for (const auto& [lower, block] : block_of_member_) {
      if (block->lowers.size() == 1 && block->uplinks() < usual_uplinks(tier_of(lower)))
        alone[tier_of(lower)].push_back(lower);
    }
    for (const auto& [tier, lowers] : alone) {
      if (lowers.size() != 1 || cable_count(up_[lowers[0]]) + bare[tier].size() > usual_uplinks(tier))
        continue;
      for (const std::uint32_t upper : bare[tier]) add_hole(lowers[0], upper);
    }
  }

  /// Of parallel cables, those on the least usual ports are taken for the strays.
  void add_stray_cables(SwitchId from, SwitchId to, unsigned count, const std::string& reason) {
    std::vector<std::pair<unsigned, CableId>> cables;
    for (const ChannelId id : survey_.graph.channels_from(from)) {
      const Channel& channel = survey_.graph.channels()[id];
      if (channel.to != to || (from == to && channel.reverse < id)) continue;
      const Cable& cable = survey_.fabric.cables()[survey_.cable_of(id)];
      cables.emplace_back(
          survey_.precedents(cable.a, cable.b.node) + survey_.precedents(cable.b, cable.a.node),
          survey_.cable_of(id));
    }
    std::ranges::stable_sort(cables, {}, [](const auto& entry) { return entry.first; });
    for (std::size_t i = 0; i < std::min<std::size_t>(count, cables.size()); ++i)
      found_.strays.push_back({cables[i].second, reason});
  }

  bool displaces_one(std::uint32_t a, std::uint32_t b) const {
    return with_holes_.contains(a) || with_holes_.contains(b);
  }

  /// Where one cable in twenty skips or stays within a tier and displaces none, the tiers are in doubt.
  bool has_many_unexplained_shortcuts() const {
    const auto& channels = survey_.graph.channels();
    const std::size_t count = std::ranges::count_if(channels, [&](const Channel& channel) {
      const std::uint32_t a = raw(channel.from), b = raw(channel.to);
      return a < b && !up_[a].contains(b) && !up_[b].contains(a) && !displaces_one(a, b);
    });
    return count > 4 && 20 * count > channels.size() / 2;
  }

  void add_strays(SwitchId from) {
    const std::uint32_t id = raw(from), tier = tier_of(id);
    if (tier == graphs::no_tier) return;
    if (with_holes_.contains(id)) add_stray_cables(from, from, max_ports, "loops back");
    for (const auto& [to, cables] : survey_.levels.neighbours[id]) {
      if (std::pair(tier_of(to), to) < std::pair(tier, id)) continue;
      if (tier_of(to) == tier + 1) {
        add_stray_uplinks(id, to, cables);
      } else if ((survey_.levels.shape == Shape::Tree || tier == 0) &&
                 (!crosses_tiers_by_design_ || displaces_one(id, to))) {
        add_stray_cables(from, SwitchId{to}, cables,
                         tier_of(to) == tier
                             ? fmt::format("joins two switches of tier {}", tier + 1)
                             : fmt::format("joins tier {} to tier {}", tier + 1, tier_of(to) + 1));
      }
    }
  }

  /// A spare cable within the block does no harm, so it counts only where one is missing.
  void add_stray_uplinks(std::uint32_t lower, std::uint32_t upper, unsigned cables) {
    const auto member = block_of_member_.find(lower);
    if (member == block_of_member_.end()) return;
    const Block& block = *member->second;
    if (!block.uppers.contains(upper)) {
      if (upper_members_.contains(upper) || holes_above_.contains(lower))
        add_stray_cables(SwitchId{lower}, SwitchId{upper}, cables,
                         tier_of(lower) == 0 ? "leads into another pod" : "leads into another plane");
    } else if (cables > block.bundle && displaces_one(lower, upper)) {
      add_stray_cables(
          SwitchId{lower}, SwitchId{upper}, cables - block.bundle,
          fmt::format("is one of {} between these switches, where {} is usual", cables, block.bundle));
    }
  }

  const Survey& survey_;
  const std::vector<Bundles>& up_;
  Deviations& found_;
  std::map<std::uint32_t, Block> blocks_;
  std::map<std::uint32_t, const Block*> block_of_member_;
  std::set<std::uint32_t> upper_members_;
  std::set<std::uint32_t> holes_above_;
  std::set<std::uint32_t> with_holes_;
  bool crosses_tiers_by_design_ = false;
  mutable std::map<unsigned, unsigned> usual_uplinks_;  // by tier
};

}  // namespace

void add_tree_deviations(const Survey& survey, Deviations& deviations) {
  if (survey.levels.shape != Shape::Other) TreePattern(survey, deviations).compare();
}

}  // namespace weft::diagnosis
