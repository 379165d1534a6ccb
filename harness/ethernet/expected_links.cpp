#include "harness/ethernet/expected_links.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "support/disjoint_sets.hpp"
#include "topologies/node_names.hpp"

namespace weft::eth {
namespace {

std::string link_text(const Link& link) {
  return fmt::format("{} - {}", to_string(link.a), to_string(link.b));
}

class DeviceNames {
 public:
  DeviceNames(const Topology& found, const KnownPorts& ports) {
    for (std::size_t id = 0; id < found.nodes.size(); ++id) {
      const Node& node = found.nodes[id];
      const std::string lower = lower_case(node.name);
      add(Name, node.name, id);
      add(AnyCase, lower, id);
      add(WithoutDomain, std::string(without_domain(lower)), id);
      for (const std::string& source : node.sources) add(Source, source, id);
      for (const Ipv4Address ip : node.addresses) add(Address, to_string(ip), id);
      for (const MacAddress mac : {node.mac, node.bmc}) add_mac(mac, id);
      for (const KnownPort& port : ports[id]) add_mac(port.mac, id);
    }
  }

  /// Devices may share a name, but any other form must mean one device.
  std::vector<std::size_t> operator()(const std::string& name) const {
    const std::string lower = lower_case(name);
    const auto mac = parse_mac(std::string_view(name).substr(lower.starts_with("mac:") ? 4 : 0));
    const std::pair<Form, std::string> keys[] = {
        {Name, name},           {AnyCase, lower},
        {Source, name},         {Address, mac ? to_string(*mac) : name},
        {WithoutDomain, lower}, {AnyCase, std::string(without_domain(lower))}};
    for (const auto& [form, key] : keys) {
      const auto found = by_form_[form].find(key);
      if (found == by_form_[form].end()) continue;
      return form == Name || found->second.size() == 1 ? found->second : std::vector<std::size_t>();
    }
    return {};
  }

 private:
  enum Form : std::uint8_t { Name, AnyCase, Source, Address, WithoutDomain, Forms };

  void add(Form form, const std::string& key, std::size_t id) {
    std::vector<std::size_t>& owners = by_form_[form][key];
    if (owners.empty() || owners.back() != id) owners.push_back(id);
  }
  void add_mac(MacAddress mac, std::size_t id) {
    if (mac != no_mac) add(Address, to_string(mac), id);
  }

  std::array<std::unordered_map<std::string, std::vector<std::size_t>>, Forms> by_form_;
};

class LinkComparer {
 public:
  LinkComparer(const Topology& found, const KnownPorts& ports, const DeviceFinder& devices)
      : found_(found), ports_(ports), devices_(devices), plugs_of_(found.nodes.size()) {
    std::map<std::tuple<std::size_t, std::size_t, std::string_view, MacAddress>, std::uint32_t> numbers;
    for (std::size_t i = 0; i < found.links.size(); ++i) {
      const Link& link = found.links[i];
      const std::size_t medium = link.segment.value_or(found.segments.size() + i);
      const auto plug = [&](const End& end, const End& far) {
        const auto [entry, fresh] = numbers.try_emplace({medium, end.node, end.port, end.mac}, plugs_.size());
        if (fresh) {
          plugs_of_[end.node].push_back(plugs_.size());
          plugs_.push_back({&end, &far, medium, link.down});
        }
        plugs_[entry->second].down &= link.down;
        return entry->second;
      };
      ends_.push_back({plug(link.a, link.b), plug(link.b, link.a)});
    }
    joined_ = DisjointSets(plugs_.size());
    for (const auto* doubts : {&found.conflicts, &found.undecided}) {
      for (const Doubt& doubt : *doubts)
        doubts_.try_emplace({doubt.subject.node, doubt.subject.port}, doubt.reason);
    }
  }

  LinkComparison compare(std::span<const Link> listed, const LinkScope& scope) && {
    lists_stations_ = scope.complete;
    // Links that leave a port open take what the others leave.
    std::vector<std::size_t> order(listed.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) {
      return (listed[row].a.port == no_port_name ? 1 : 0) + (listed[row].b.port == no_port_name ? 1 : 0);
    });
    result_.is_found.resize(listed.size());
    for (const std::size_t row : order) result_.is_found[row] = look_for(listed[row]);
    join_listed_segments();
    for (std::size_t i = 0; i < found_.links.size(); ++i) judge(found_.links[i], ends_[i], scope);
    return std::move(result_);
  }

 private:
  /// One port on one cable or segment.
  struct Plug {
    const End* end;
    const End* far;
    std::size_t medium;
    bool down;
    const Link* found_as = nullptr;  // a listed link that it completes
    const Link* lacks = nullptr;     // a missing link that names this port
  };

  struct Meaning {
    End end;  // in the result's names, as far as it is known
    bool has_device = false;
    bool has_port = false;
    bool is_aggregate = false;
    std::vector<std::uint32_t> plugs;
  };

  Meaning meaning_of(const End& said) const {
    Meaning meaning{{said.device, said.port, no_mac, found_.nodes.size()}};
    for (const std::size_t node : devices_(said.device)) {
      const bool any_port = said.port == no_port_name;
      const auto port = any_port ? std::optional(said.port) : port_called(ports_[node], said.port);
      if (!meaning.has_port) meaning.end = {found_.nodes[node].name, port.value_or(said.port), no_mac, node};
      meaning.has_device = true;
      meaning.has_port = meaning.has_port || port;
      for (const std::uint32_t plug : plugs_of_[node]) {
        const End& end = *plugs_[plug].end;
        if (any_port || end.port == port) meaning.plugs.push_back(plug);
      }
      for (const KnownPort& member : ports_[node]) {
        if (member.aggregate != port) continue;
        meaning.is_aggregate = true;
        std::ranges::copy_if(plugs_of_[node], std::back_inserter(meaning.plugs),
                             [&](std::uint32_t plug) { return plugs_[plug].end->port == member.name; });
      }
    }
    return meaning;
  }

  using PlugPair = std::pair<std::uint32_t, std::uint32_t>;

  std::vector<PlugPair> pairs_between(const Meaning& a, const Meaning& b) const {
    std::multimap<std::size_t, std::uint32_t> far_plugs;
    for (const std::uint32_t plug : b.plugs) far_plugs.emplace(plugs_[plug].medium, plug);
    std::vector<PlugPair> pairs;
    for (const std::uint32_t near : a.plugs) {
      for (auto [far, end] = far_plugs.equal_range(plugs_[near].medium); far != end; ++far) {
        if (near != far->second) pairs.emplace_back(std::min(near, far->second), std::max(near, far->second));
      }
    }
    return pairs;
  }

  std::set<std::string> names_of(PlugPair pair) const {
    return {to_string(*plugs_[pair.first].end), to_string(*plugs_[pair.second].end)};
  }

  /// Numbers the listed ends. One that may be any of several ports is an end of its own each time.
  std::uint32_t number_of(const Meaning& at) {
    const auto next = static_cast<std::uint32_t>(plug_of_listed_.size());
    const std::uint32_t number =
        at.plugs.size() > 1 ? next
                            : listed_numbers_.try_emplace({at.end.device, at.end.port}, next).first->second;
    if (number == next)
      plug_of_listed_.push_back(at.plugs.size() == 1 ? std::optional(at.plugs[0]) : std::nullopt);
    return number;
  }

  /// Two ports of a listed segment are rightly linked even if the list joins them through one that is gone.
  void join_listed_segments() {
    DisjointSets segments(plug_of_listed_.size());
    for (const auto& [a, b] : listed_ends_) segments.join(a, b);
    std::map<std::pair<std::uint32_t, std::size_t>, std::uint32_t> first_plug;
    for (std::uint32_t end = 0; end < plug_of_listed_.size(); ++end) {
      if (const auto plug = plug_of_listed_[end])
        joined_.join(*plug,
                     first_plug.try_emplace({segments.find(end), plugs_[*plug].medium}, *plug).first->second);
    }
  }

  bool look_for(const Link& link) {
    const Meaning a = meaning_of(link.a), b = meaning_of(link.b);
    listed_ends_.push_back({number_of(a), number_of(b)});
    std::vector<PlugPair> pairs = pairs_between(a, b);
    const auto is_down = [&](PlugPair pair) { return plugs_[pair.first].down || plugs_[pair.second].down; };
    const bool went_down = !link.down && std::erase_if(pairs, is_down) > 0;
    Score& score = result_.score;
    const auto best = std::ranges::min_element(pairs, {}, [&](PlugPair pair) {
      const auto has_port = [&](std::uint32_t plug) { return plugs_[plug].end->port != no_port_name; };
      return std::tuple(taken_.contains(pair), joined_.find(pair.first) == joined_.find(pair.second),
                        has_port(pair.first) && has_port(pair.second));
    });
    if (!pairs.empty() && taken_.contains(*best)) {
      ++score.duplicates;
      score.repeated.push_back(fmt::format("{} repeats {}", link_text(link), link_text(*taken_[*best])));
      return true;
    }
    const auto is_at_station = [&](const Meaning& at) {
      return at.has_device && found_.nodes[at.end.node].is_station();
    };
    const bool to_station = is_at_station(a) || is_at_station(b);
    const bool between_switches =
        !to_station &&
        ((a.has_device && b.has_device) || (link.a.port != no_port_name && link.b.port != no_port_name));
    lists_stations_ = lists_stations_ || !between_switches;
    ++score.expected;
    score.switch_links_expected += between_switches ? 1 : 0;
    if (pairs.empty()) {
      note_missing(link, a, b, went_down);
      return false;
    }
    ++score.found;
    score.switch_links_found += between_switches ? 1 : 0;
    // Where devices share a name, several links read the same, and a file has them once.
    const bool names_a_port = link.a.port != no_port_name || link.b.port != no_port_name;
    for (const PlugPair& pair : pairs) {
      const bool reads_the_same = names_a_port && names_of(pair) == names_of(*best);
      if (pair != *best && !reads_the_same && !a.is_aggregate && !b.is_aggregate) continue;
      taken_.emplace(pair, &link);
      joined_.join(pair.first, pair.second);
      plugs_[pair.first].found_as = plugs_[pair.second].found_as = &link;
    }
    return true;
  }

  /// What the result has at one end of a missing link.
  std::string state_of(const Meaning& at) const {
    if (!at.has_device) return fmt::format("no single device is called '{}'", at.end.device);
    if (!at.has_port) return fmt::format("{} shows no port '{}'", at.end.device, at.end.port);
    const std::string name = to_string(at.end);
    if (at.plugs.size() == 1) return fmt::format("{} leads to {}", name, to_string(*plugs_[at.plugs[0]].far));
    if (!at.plugs.empty()) return name + " has other links";
    const auto doubt = doubts_.find({at.end.node, at.end.port});
    return doubt == doubts_.end() ? name + " has no link" : fmt::format("{}: {}", name, doubt->second);
  }

  void note_missing(const Link& link, const Meaning& a, const Meaning& b, bool went_down) {
    result_.score.missing.push_back(
        fmt::format("{} ({})", link_text(link),
                    went_down ? "it is down" : fmt::format("{}; {}", state_of(a), state_of(b))));
    result_.missing.push_back({a.end, b.end});
    for (const Meaning* at : {&a, &b}) {
      if (went_down || (at->end.port == no_port_name && at->plugs.size() > 1)) continue;
      for (const std::uint32_t plug : at->plugs) plugs_[plug].lacks = &link;
    }
  }

  void judge(const Link& link, PlugPair ends, const LinkScope& scope) {
    Score& score = result_.score;
    if (!joined_.join(ends.first, ends.second)) {
      ++score.reported;
      return;
    }
    const Link* contradicted = nullptr;
    for (const std::uint32_t plug : {ends.second, ends.first}) {
      if (plugs_[plug].found_as == nullptr && plugs_[plug].lacks != nullptr)
        contradicted = plugs_[plug].lacks;
    }
    if (contradicted == nullptr && (link.down || (scope.is_optional && scope.is_optional(link)))) return;
    if (contradicted == nullptr && (scope.partial || (!lists_stations_ && !found_.joins_switches(link)))) {
      ++score.unlisted;
      return;
    }
    ++score.reported;
    score.wrong.push_back(fmt::format("{} ({})", link_text(link),
                                      contradicted ? "expected " + link_text(*contradicted) : "not listed"));
    result_.wrong.push_back(link);
  }

  const Topology& found_;
  const KnownPorts& ports_;
  const DeviceFinder& devices_;
  std::vector<Plug> plugs_;
  std::vector<std::vector<std::uint32_t>> plugs_of_;  // by device
  std::vector<PlugPair> ends_;                        // by found link
  std::map<std::pair<std::size_t, std::string>, std::string> doubts_;
  std::map<PlugPair, const Link*> taken_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> listed_numbers_;
  std::vector<std::optional<std::uint32_t>> plug_of_listed_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> listed_ends_;
  DisjointSets joined_{0};
  bool lists_stations_ = false;
  LinkComparison result_;
};

}  // namespace

DeviceFinder device_finder(const Topology& found, const KnownPorts& ports) {
  return DeviceNames(found, ports);
}

LinkComparison compare_links(std::span<const Link> listed, const Topology& found, const KnownPorts& ports,
                             const DeviceFinder& devices, const LinkScope& scope) {
  return LinkComparer(found, ports, devices).compare(listed, scope);
}

std::vector<Figure> listed_figures(const Score& score) {
  static const std::set<std::string_view> of_emulation{"undecided", "unpaired", "wrong_vlans",
                                                       "separate_bmcs"};
  std::vector<Figure> figures = figures_of(score);
  std::erase_if(figures, [](const Figure& figure) { return of_emulation.contains(figure.name); });
  figures.emplace_back("unlisted", score.unlisted, "Links that the file of expected links does not cover");
  return figures;
}

std::string fault_lines(const Score& score) {
  std::string text;
  for (const auto& [heading, lines] :
       {std::pair("missing", &score.missing), {"wrong", &score.wrong}, {"duplicate", &score.repeated}}) {
    for (const std::string& line : *lines) text += fmt::format("{}: {}\n", heading, line);
  }
  return text;
}

std::string listed_summary(const Score& score) {
  std::string text = fmt::format("{} of {} links; {} missing, {} wrong", fmt::group_digits(score.found),
                                 fmt::group_digits(score.expected), score.missing.size(), score.wrong.size());
  if (score.duplicates > 0) text += fmt::format(", {} duplicate", score.duplicates);
  if (score.unlisted > 0) text += fmt::format(", {} not compared", score.unlisted);
  return text;
}

}  // namespace weft::eth
