#include "planning/proposal.hpp"

#include <algorithm>
#include <cstring>

#include <boost/algorithm/string.hpp>

#include "planning/floor.hpp"
#include "planning/site.hpp"
#include "support/log.hpp"

namespace weft::plan {
namespace {

using formats::ListedCable, formats::ListedDevice, formats::ListedWiring;

class ProposalReader {
 public:
  ProposalReader(const formats::CableList& list, ErrorList errors, const Catalogue& catalogue,
                 const Requirements& needs)
      : list_(list),
        errors_(std::move(errors)),
        catalogue_(catalogue),
        needs_(needs),
        groups_(needs.host_groups()),
        most_adapters_(std::ranges::max(groups_, {}, &HostGroup::adapters_per_host).adapters_per_host),
        switches_(list.devices.size()),
        slowest_(list.devices.size(), LinkSpeed::Unknown),
        blueprint_{.catalogue = &catalogue, .layout = needs.layout()} {}

  Blueprint read(const std::vector<const Part*>& models) && {
    for (const ListedCable& cable : list_.cables) errors_.attempt([&] { read_offer(cable); });
    const ListedWiring wiring = formats::wire_up(
        list_, [&](const ListedDevice& device) { return labels_of(device, models); }, errors_);
    blueprint_.draft = wiring.draft;
    for (const NodeId id : wiring.device_of.ids()) {
      blueprint_.devices.push_back(switches_[wiring.device_of[id]]);
      blueprint_.devices.back().phase = static_cast<unsigned>(wiring.links.size());
    }
    add_hosts(wiring);
    for (const auto& links : wiring.links) add_links(links);
    errors_.throw_if_any();
    if (blueprint_.hosts.empty()) {
      throw InputError(
          list_.file, fmt::format("no hosts: name the switches' models, or give more than {} adapters a host",
                                  most_adapters_));
    }
    if (guessed_ > 0) {
      warn(fmt::format("{}: switches without a model ({}) are priced as the cheapest that will do",
                       list_.file, guessed_));
    }
    check_groups();
    place_devices(wiring);
    blueprint_.assign_lids();
    find_levels(blueprint_, blueprint_.fabric(blueprint_.last_phase()));
    for (Links& links : blueprint_.links) std::ranges::sort(links, {}, &Link::ends);
    return std::move(blueprint_);
  }

 private:
  [[noreturn]] void fail(std::size_t line, std::string_view message) const {
    throw InputError(list_.file, line, message);
  }

  const Part* part_named(const ListedCable& cable, const std::string& name,
                         std::initializer_list<PartKind> kinds) const {
    if (name.empty()) return nullptr;
    for (const PartKind kind : kinds) {
      if (const Part* part = catalogue_.find(kind, name)) return part;
    }
    fail(cable.line, fmt::format("the catalogue has no {} '{}'; {}", part_kind_names.at(raw(*kinds.begin())),
                                 name, catalogue_.suggestion(kinds, name)));
  }

  void read_offer(const ListedCable& cable) {
    Offer offer{
        part_named(cable, cable.part, {PartKind::Cable, PartKind::Fibre}), {}, cable.length_m.value_or(0)};
    for (const std::size_t side : {0, 1}) {
      offer.transceivers.at(side) =
          part_named(cable, cable.ends.at(side).transceiver, {PartKind::Transceiver});
      const Part* rated =
          offer.cord && offer.cord->kind == PartKind::Cable ? offer.cord : offer.transceivers.at(side);
      LinkSpeed& slowest = slowest_[cable.ends.at(side).device];
      if (rated && (slowest == LinkSpeed::Unknown || rated->rate.speed < slowest))
        slowest = rated->rate.speed;
    }
    if (offer.cord && offer.cord->kind == PartKind::Cable && (offer.transceivers[0] || offer.transceivers[1]))
      fail(cable.line, fmt::format("{} has its own plugs, so it takes no transceiver", offer.cord->name));
    offers_[&cable] = offer;
  }

  static PortLabels labels_on(const ListedDevice& device, const Part& model) {
    return {{device.labels.begin(), device.labels.end()},
            model.ports,
            model.cages ? std::optional(model.faceplate().per_cage) : std::nullopt};
  }

  const Part* guess_model(const ListedDevice& device, const std::vector<const Part*>& models) {
    const auto burden = [&](const Part* model) {
      const PortLabels labels = labels_on(device, *model);
      const auto lacking =
          std::ranges::count_if(device.labels, [&](const std::string& label) { return !labels.find(label); });
      const auto unserved = std::ranges::count_if(groups_, [&](const HostGroup& group) {
        return !group.speed.empty() && !attachment_of(group, *model, catalogue_).problem.empty();
      });
      return std::tuple(labels.faceplate().split > 1 && !model->splits, lacking,
                        model->rate.speed < slowest_[&device - list_.devices.data()], unserved, model->price);
    };
    if (models.empty())
      fail(device.line,
           fmt::format("{} has no switch that may be used for {}", catalogue_.file, device.name));
    ++guessed_;
    return std::ranges::min(models, {}, burden);
  }

  std::optional<PortLabels> labels_of(const ListedDevice& device, const std::vector<const Part*>& models) {
    if (device.in_director)
      fail(device.line,
           fmt::format("{} is a chip of a director switch, which cannot be priced", device.name));
    const Part* model = catalogue_.find(PartKind::Switch, device.model);
    if (!model &&
        (device.has_adapters || (!device.serves_adapters && device.labels.size() <= most_adapters_)))
      return std::nullopt;
    if (!model && !device.model.empty()) {
      fail(device.line,
           fmt::format("{} is cabled like a switch, but the catalogue has no switch '{}'; {}", device.name,
                       device.model, catalogue_.suggestion({PartKind::Switch}, device.model)));
    }
    if (!model) model = guess_model(device, models);
    PortLabels labels = labels_on(device, *model);
    if (labels.faceplate().split > 1 && !model->splits)
      fail(device.line, fmt::format("the labels of {} name halves of ports, but a {} cannot split them",
                                    device.name, model->name));
    Device& chosen =
        switches_[&device - list_.devices.data()] = {.model = model, .faceplate = model->faceplate()};
    chosen.faceplate.split = labels.faceplate().split;
    return labels;
  }

  /// The group whose name the host's starts with, or else the first with its adapters.
  std::size_t group_of(const ListedDevice& device) const {
    const auto misfit = [&](const HostGroup& group) {
      return std::pair(boost::istarts_with(device.name, group.name) ? -std::ssize(group.name) : 0,
                       group.adapters_per_host != device.labels.size());
    };
    return std::ranges::min_element(groups_, {}, misfit) - groups_.begin();
  }

  void add_hosts(const ListedWiring& wiring) {
    for (const NodeId id : wiring.device_of.ids()) {
      if (!blueprint_.is_switch(id) &&
          (raw(id) == 0 || wiring.device_of[NodeId{raw(id) - 1}] != wiring.device_of[id])) {
        const std::size_t group = group_of(list_.devices[wiring.device_of[id]]);
        blueprint_.hosts.push_back(
            {{}, *groups_[group].units, *groups_[group].watts, groups_[group].hosts_per_chassis, group});
      }
      if (!blueprint_.is_switch(id)) blueprint_.hosts.back().adapters.push_back(id);
      group_of_.push_back(blueprint_.hosts.empty() ? 0 : blueprint_.hosts.back().group);
    }
  }

  void check_speed(const HostGroup& group, const Attachment& wanted, LinkRate offered, Protocol protocol,
                   std::size_t line) {
    const bool is_slow = !group.speed.empty() && data_rate_gbps(offered) < data_rate_gbps(wanted.rate);
    if ((wanted.problem.empty() && !is_slow) || !ill_served_.insert(group.name).second) return;
    blueprint_.problems.push_back(fmt::format(
        "line {} does not suit the hosts '{}': {}", line, group.name,
        wanted.problem.empty()
            ? fmt::format("its link runs at {}, not {}", to_string(offered, protocol), group.speed)
            : wanted.problem));
  }

  /// Names need not tell the groups, so the groups with most adapters take the hosts with most.
  void check_groups() {
    if (needs_.groups.empty()) return;
    std::vector<std::size_t> adapters;
    for (const Host& host : blueprint_.hosts) {
      if (blueprint_.devices[host.adapters[0]].phase == 1) adapters.push_back(host.adapters.size());
    }
    std::vector<HostGroup> groups = groups_;
    std::ranges::stable_sort(groups, std::greater(), &HostGroup::adapters_per_host);
    for (std::size_t taken = 0; const HostGroup& group : groups) {
      const std::size_t left =
          std::ranges::count_if(adapters,
                                [&](std::size_t count) { return count >= group.adapters_per_host; }) -
          taken;
      if (left < group.hosts) {
        blueprint_.problems.push_back(fmt::format("it connects {} of the {} hosts '{}' with {} adapters each",
                                                  left, group.hosts, group.name, group.adapters_per_host));
      }
      taken += std::min<std::size_t>(left, group.hosts);
    }
  }

  /// A link runs at the rate of its slowest part.
  Link link_of(const ListedWiring::Link& listed) {
    Link link{.ends = listed.ends, .rate = {LinkWidth::X12, LinkSpeed::Xdr}, .offer = offers_[listed.row]};
    const Part* leaf = nullptr;
    for (const PortRef end : link.ends) {
      if (!blueprint_.is_switch(end.node)) continue;
      const Part* model = blueprint_.devices[end.node].model;
      if (leaf && leaf->protocol != model->protocol)
        fail(listed.row->line, "it joins an InfiniBand switch to an Ethernet switch");
      link.rate = common_rate(link.rate, listed.half ? half_of(model->rate) : model->rate);
      leaf = model;
    }
    if (!leaf) fail(listed.row->line, "neither end is a switch; name the switch's model");
    if (const Part* cord = link.offer.cord; cord && cord->kind == PartKind::Cable)
      link.rate = common_rate(link.rate, cord->rate);
    for (const PortRef end : link.ends) {
      if (blueprint_.is_switch(end.node)) continue;
      const HostGroup& group = groups_[group_of_[end.node]];
      const Part*& adapter = blueprint_.devices[end.node].model;
      if (!group.speed.empty() || !group.adapter.empty()) {
        const Attachment wanted = attachment_of(group, *leaf, catalogue_);
        check_speed(group, wanted, link.rate, leaf->protocol, listed.row->line);
        if (wanted.problem.empty()) link.rate = common_rate(link.rate, wanted.rate);
        if (!group.adapter.empty()) adapter = wanted.adapter;
      }
      if (!adapter) adapter = cheapest_adapter(link.rate, leaf->protocol, catalogue_, link.offer);
      if (!adapter && !catalogue_.all(PartKind::Adapter).empty() && blueprint_.problems.empty())
        blueprint_.problems.push_back(fmt::format("no adapter runs at {} and takes the listed plug",
                                                  to_string(link.rate, leaf->protocol)));
    }
    return link;
  }

  void add_links(const std::vector<ListedWiring::Link>& listed) {
    std::map<PortRef, PortRef> peer_before;
    for (const Link& link : blueprint_.links.back())
      peer_before.insert({{link.ends[0], link.ends[1]}, {link.ends[1], link.ends[0]}});
    Links& links = blueprint_.links.emplace_back();
    for (const ListedWiring::Link& one : listed) {
      if (refused_.contains(one.row) || !errors_.attempt([&] { links.push_back(link_of(one)); })) {
        refused_.insert(one.row);
        continue;
      }
      const auto before = peer_before.find(one.ends[0]);
      if (one.row->supersedes && before != peer_before.end() && before->second != one.ends[1])
        links.back().moved_from = before->second;
      for (const PortRef end : one.ends)
        blueprint_.devices[end.node].phase =
            std::min(blueprint_.devices[end.node].phase, blueprint_.last_phase());
    }
  }

  void place_devices(const ListedWiring& wiring) {
    std::vector<std::string> names;
    std::map<std::string, std::size_t> rack_named;
    for (const ListedDevice& device : list_.devices) {
      if (!device.rack.empty() && rack_named.emplace(boost::to_lower_copy(device.rack), 0).second)
        names.push_back(device.rack);
      blueprint_.layout.rack_units = std::max(blueprint_.layout.rack_units, device.unit.value_or(1));
    }
    std::ranges::sort(names, [](const std::string& a, const std::string& b) {
      return ::strverscmp(a.c_str(), b.c_str()) < 0;
    });
    for (std::size_t i = 0; i < names.size(); ++i) rack_named[boost::to_lower_copy(names[i])] = i;
    try {
      blueprint_.racks = racks_named(names, needs_.rack_positions, blueprint_.layout);
    } catch (const InputError& error) {
      throw InputError(list_.file, error.what());
    }
    for (const NodeId id : wiring.device_of.ids()) {
      const ListedDevice& device = list_.devices[wiring.device_of[id]];
      if (!device.rack.empty())
        blueprint_.devices[id].place = {rack_named[boost::to_lower_copy(device.rack)],
                                        device.unit.value_or(0)};
    }
  }

  const formats::CableList& list_;
  ErrorList errors_;
  const Catalogue& catalogue_;
  const Requirements& needs_;
  std::vector<HostGroup> groups_;
  unsigned most_adapters_;
  std::vector<Device> switches_;    // for each listed device, as is `slowest_`
  std::vector<LinkSpeed> slowest_;  // of its named parts
  std::map<const ListedCable*, Offer> offers_;
  std::set<const ListedCable*> refused_;
  IdVector<NodeId, std::size_t> group_of_;
  std::set<std::string> ill_served_;  // the groups that have a problem already
  std::size_t guessed_ = 0;
  Blueprint blueprint_;
};

}  // namespace

Blueprint read_proposal(const formats::CableList& list, ErrorList errors, const Catalogue& catalogue,
                        const std::vector<const Part*>& models, const Requirements& needs) {
  return ProposalReader(list, std::move(errors), catalogue, needs).read(models);
}

}  // namespace weft::plan
