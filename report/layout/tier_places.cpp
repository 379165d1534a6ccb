// Draws a tree tier by tier. Each subtree gets a stretch of its own, with its top switches spread over it.
#include <algorithm>

#include "report/layout/layout.hpp"
#include "support/divide_up.hpp"

namespace weft::layout {
namespace {

class TierPlacer {
 public:
  TierPlacer(const graphs::Neighbours& neighbours, Structure tiers,
             const IdVector<SwitchId, std::string>& names)
      : neighbours_(neighbours), names_(names), layout_{std::move(tiers)} {
    layout_.places.resize(names.size());
    layout_.clusters.resize(names.size());
  }

  Layout place() && {
    Switches all;
    int top = 1;
    for (const SwitchId id : names_.ids()) top = std::max(top, tier(all.emplace_back(id)));
    const double width = place_parts(all, 0);
    for (const SwitchId id : all) layout_.places[id].y = tier(id) * std::max(1.0, width / 2.5 / top);
    return std::move(layout_);
  }

 private:
  using Switches = std::vector<SwitchId>;

  static constexpr double margin = 0.75;
  static constexpr std::size_t largest_cluster = 24;

  int tier(SwitchId id) const { return layout_.structure.coordinates[id][0]; }

  /// By tier, then by name, in which a shorter number comes first.
  void sort(Switches& members) const {
    std::ranges::stable_sort(members, {}, [&](SwitchId id) {
      const std::string_view name = names_[id];
      const std::size_t stem = name.find_last_not_of("0123456789") + 1;
      return std::tuple(tier(id), name.substr(0, stem), name.size(), name);
    });
  }

  /// The connected parts of `members`, in the order of their first names.
  std::vector<Switches> split(Switches members) {
    sort(members);
    for (const SwitchId id : members) waiting_[id] = true;
    std::vector<Switches> parts;
    for (const SwitchId start : members) {
      if (!waiting_[start]) continue;
      waiting_[start] = false;
      Switches& part = parts.emplace_back(1, start);
      for (std::size_t i = 0; i < part.size(); ++i) {
        for (const SwitchId next : neighbours_[part[i]]) {
          if (waiting_[next]) part.push_back(next);
          waiting_[next] = false;
        }
      }
    }
    return parts;
  }

  bool share_most_below(SwitchId a, SwitchId b) const {
    const auto is_below = [&](SwitchId id) { return tier(id) < tier(a); };
    const auto is_shared = [&](SwitchId id) {
      return is_below(id) && std::ranges::binary_search(neighbours_[b], id);
    };
    return 2 * std::ranges::count_if(neighbours_[a], is_shared) >
           std::min(std::ranges::count_if(neighbours_[a], is_below),
                    std::ranges::count_if(neighbours_[b], is_below));
  }

  /// The top switches in planes: those that have most of their switches below in common stand together.
  std::vector<Switches> planes(Switches tops) const {
    sort(tops);
    std::vector<Switches> found;
    for (const SwitchId id : tops) {
      const auto like = std::ranges::find_if(
          found, [&](const Switches& plane) { return share_most_below(id, plane.front()); });
      (like == found.end() ? found.emplace_back() : *like).push_back(id);
    }
    return 2 * found.size() > tops.size() ? std::vector<Switches>{tops} : found;
  }

  /// A long row is cut into equal clusters.
  void add_clusters(const Switches& row) {
    const std::size_t count = divide_up(row.size(), largest_cluster);
    for (std::size_t i = 0; i < row.size(); ++i)
      layout_.clusters[row[i]] = clusters_ + i * count / row.size();
    clusters_ += count;
  }

  /// Returns the width taken from `left` on.
  double place_parts(const Switches& members, double left) {
    double width = 0;
    Switches singles;
    for (const Switches& part : split(members)) {
      const double space = part.size() > 1 ? margin : 0;
      width += place_subtree(part, left + width + space) + 2 * space;
      if (part.size() == 1 && tier(part[0]) == 0) singles.push_back(part[0]);
    }
    add_clusters(singles);
    return width;
  }

  double place_subtree(const Switches& members, double left) {
    int top = 0;
    for (const SwitchId id : members) top = std::max(top, tier(id));
    Switches tops, below;
    for (const SwitchId id : members) (tier(id) == top ? tops : below).push_back(id);
    const double width = place_parts(below, left);
    const std::vector<Switches> rows = planes(tops);
    const double gap = rows.size() > 1 ? 2 * margin : 0;
    const double needed = static_cast<double>(tops.size()) + gap * static_cast<double>(rows.size());
    const double stretched = std::max(width, needed);
    Places& places = layout_.places;
    for (const SwitchId id : below) places[id].x = left + (places[id].x - left) * stretched / width;
    double at = (1 + gap) / 2;
    for (const Switches& row : rows) {
      for (const SwitchId id : row) places[id].x = left + at++ * stretched / needed;
      at += gap;
      add_clusters(row);
    }
    return stretched;
  }

  const graphs::Neighbours& neighbours_;
  const IdVector<SwitchId, std::string>& names_;
  Layout layout_;
  IdVector<SwitchId, bool> waiting_ = IdVector<SwitchId, bool>(names_.size());
  std::size_t clusters_ = 0;
};

}  // namespace

Layout lay_out_tiers(const graphs::Neighbours& neighbours, Structure tiers,
                     const IdVector<SwitchId, std::string>& names) {
  return TierPlacer(neighbours, std::move(tiers), names).place();
}

}  // namespace weft::layout
