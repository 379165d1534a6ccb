#include "planning/site.hpp"

#include <algorithm>
#include <cstring>

#include "planning/floor.hpp"
#include "topologies/builder.hpp"
#include "topologies/graph/tiers.hpp"
#include "topologies/machines.hpp"

namespace weft::plan {
namespace {

/// The stored layout, but for the keys that the requirements give.
RackLayout merged_layout(RackLayout stored, const Requirements& needs) {
  RackLayout given = needs.racks;
  Fields from = fields_of(given);
  Fields to = fields_of(stored);
  for (const std::string& key : needs.rack_keys) copy_value(field_of(from, key), field_of(to, key));
  return stored;
}

class SiteReader {
 public:
  SiteReader(const Fabric& fabric, const Catalogue& catalogue, const Requirements& needs)
      : fabric_(fabric),
        catalogue_(catalogue),
        stored_(fabric.draft().installation.get()),
        mounts_(fabric.nodes().size()) {
    site_ = {.catalogue = &catalogue,
             .draft = {.nodes = fabric.nodes(), .origin = fabric.draft().origin},
             .devices = IdVector<NodeId, Device>(fabric.nodes().size()),
             .layout = stored_ ? merged_layout(stored_->layout, needs) : needs.layout(),
             .name_prefix = stored_ ? "" : "new-"};
    if (!stored_) {
      site_.notes.emplace_back(
          "the fabric records no racks or parts, so lengths are estimates, and every moved link gets a new "
          "cable");
      return;
    }
    site_.racks = stored_->racks;
    for (const Installation::Mount& mount : stored_->mounts) {
      if (const auto id = fabric.find_node(mount.node)) mounts_[*id] = &mount;
    }
  }

  Blueprint read() && {
    for (const NodeId id : fabric_.nodes().ids()) add_device(id);
    for (const Machine& machine : machines(fabric_.draft())) add_host(machine);
    for (const Cable& cable : fabric_.cables())
      site_.links[today].push_back({.ends = {cable.a, cable.b}, .rate = cable.rate, .work = Work::Keep});
    find_levels(site_, fabric_);
    if (stored_) std::ranges::for_each(stored_->pieces, [&](const auto& piece) { add_piece(piece); });
    return std::move(site_);
  }

 private:
  void add_device(NodeId id) {
    const Node& node = fabric_.node(id);
    Device& device = site_.devices[id];
    if (const Installation::Mount* mount = mounts_[id]) device.place = {mount->rack, mount->unit, mount->bay};
    if (generators::is_made_up(node.guid)) {
      const std::size_t number = static_cast<std::uint32_t>(raw(node.guid)) >> 8;
      site_.guids_given.fill(std::max(site_.guids_given[0], number));
    }
    site_.names_in_use.insert(node.description.substr(0, node.description.find(' ')));
    if (node.is_switch()) {
      device.model = model_of(id);
      device.faceplate = device.model->faceplate();
      device.faceplate.split = node.port_count() >= 2 * device.model->ports ? 2 : 1;
    } else if (mounts_[id] && !mounts_[id]->part.empty()) {
      device.model = catalogue_.find(PartKind::Adapter, mounts_[id]->part);
      if (!device.model) device.model = foreign({PartKind::Adapter, mounts_[id]->part, fastest_at(id)});
    }
  }

  LinkRate fastest_at(NodeId id) const {
    LinkRate rate{LinkWidth::X4, LinkSpeed::Sdr};
    for (const PortNumber port : fabric_.node(id).external_ports()) {
      if (const auto cable = fabric_.cable_at({id, port})) {
        const LinkRate other = fabric_.cables()[*cable].rate;
        rate = {std::max(rate.width, other.width), std::max(rate.speed, other.speed)};
      }
    }
    return rate;
  }

  const Part* model_of(NodeId id) {
    const unsigned ports = fabric_.node(id).port_count();
    const auto has_ports = [&](const Part* model) {  // an aggregation node takes one more
      const auto near = [&](unsigned count) { return ports == count || ports == count + 1; };
      return near(model->ports) || (model->splits && near(2 * model->ports));
    };
    const Installation::Mount* mount = mounts_[id];
    Part own{PartKind::Switch,         mount ? mount->part : "", fastest_at(id),          0,
             mount ? mount->watts : 0, std::max(ports, 1U),      mount ? mount->units : 1};
    if (const Part* named = catalogue_.find(PartKind::Switch, own.name); named && has_ports(named))
      return named;
    own.protocol = protocol_of(fabric_);
    const Part* like = nullptr;
    for (const Part* model : catalogue_.all(PartKind::Switch)) {
      if (model->protocol == own.protocol && model->rate == own.rate &&
          (!like || (has_ports(model) && !has_ports(like))))
        like = model;
    }
    if (like) {
      own.connector = like->connector;
      if (has_ports(like)) own.ports = like->ports;
      if (like->faceplate().per_cage == 2 && own.ports > 1) own.cages = (own.ports -= own.ports % 2) / 2;
      if (has_ports(like) && !mount) std::tie(own.units, own.watts) = std::pair(like->units, like->watts);
    }
    own.forwarding = like ? like->forwarding : usual_forwarding(own.protocol);
    own.splits = ports >= 2 * own.ports;
    return foreign(std::move(own));
  }

  const Part* foreign(Part part) {
    std::deque<Part>& parts = *site_.foreign_parts;
    const auto known = std::ranges::find(parts, part);
    return known != parts.end() ? &*known : &parts.emplace_back(std::move(part));
  }

  void add_host(const Machine& machine) {
    Host host{.units = site_.layout.host_units, .watts = site_.layout.host_watts};
    for (const Guid guid : machine.adapters) host.adapters.push_back(*fabric_.find_node(guid));
    std::ranges::sort(host.adapters, [&](NodeId a, NodeId b) {
      return ::strverscmp(fabric_.node(a).description.c_str(), fabric_.node(b).description.c_str()) < 0;
    });
    if (const Installation::Mount* mount = mounts_[host.adapters[0]])
      std::tie(host.units, host.watts) = std::pair(mount->units, mount->watts);
    site_.hosts.push_back(std::move(host));
  }

  void add_piece(const Installation::Piece& piece) {
    // A part that the catalogue now lists with another length is not the one that the site has.
    const Part* part = catalogue_.find(piece.kind, piece.part);
    if (!part || part->reach_m != piece.reach_m)
      part = foreign({.kind = piece.kind, .name = piece.part, .reach_m = piece.reach_m});
    const PieceId id = site_.pieces.add(part);
    for (const auto& [guid, port] : piece.ports) {
      const auto node = fabric_.find_node(guid);
      const auto cable = node ? fabric_.cable_at({*node, port}) : std::nullopt;
      if (!cable) continue;
      Link& link = site_.links[today][raw(*cable)];
      (piece.kind != PartKind::Transceiver
           ? link.cord
           : link.transceivers.at(link.ends[0] == PortRef{*node, port} ? 0 : 1)) = id;
    }
  }

  const Fabric& fabric_;
  const Catalogue& catalogue_;
  const Installation* stored_;
  IdVector<NodeId, const Installation::Mount*> mounts_;
  Blueprint site_;
};

void record_mounts(const Blueprint& blueprint, unsigned phase, Installation& record) {
  IdVector<NodeId, const Host*> host_of(blueprint.devices.size());
  for (const Host& host : blueprint.hosts) {
    for (const NodeId id : host.adapters) host_of[id] = &host;
  }
  std::map<std::size_t, std::size_t> racks;
  for (const Device& device : blueprint.devices) {
    if (device.phase <= phase && device.place.rack != no_rack) racks[device.place.rack];
  }
  for (auto& [rack, number] : racks) {
    number = record.racks.size();
    record.racks.push_back(blueprint.racks[rack]);
  }
  for (const NodeId id : blueprint.devices.ids()) {
    const Device& device = blueprint.devices[id];
    if (device.phase > phase || device.place.rack == no_rack || !(host_of[id] || blueprint.is_switch(id)))
      continue;
    record.mounts.push_back({blueprint.draft.nodes[id].guid, device.model ? device.model->name : "",
                             racks[device.place.rack], device.place.unit,
                             host_of[id] ? host_of[id]->units : device.model->units, device.place.bay,
                             host_of[id] ? host_of[id]->watts : device.model->watts});
  }
}

void record_pieces(const Blueprint& blueprint, unsigned phase, Installation& record) {
  std::map<PieceId, Installation::Piece> pieces;
  for (const Link& link : blueprint.links[phase]) {
    for (const std::size_t side : {0, 1}) {
      for (const PieceId id : {link.cord, link.transceivers.at(side)}) {
        if (id == no_piece) continue;
        const Part& part = *blueprint.pieces[id];
        pieces.try_emplace(id, Installation::Piece{part.kind, part.name, part.reach_m})
            .first->second.ports.emplace_back(blueprint.draft.nodes[link.ends.at(side).node].guid,
                                              link.ends.at(side).port);
      }
    }
  }
  for (auto& entry : pieces) record.pieces.push_back(std::move(entry.second));
}

}  // namespace

Protocol protocol_of(const Fabric& fabric) {
  return fabric.draft().installation ? fabric.draft().installation->protocol : Protocol::InfiniBand;
}

Blueprint site_of(const Fabric& fabric, const Catalogue& catalogue, const Requirements& needs) {
  return SiteReader(fabric, catalogue, needs).read();
}

void find_levels(Blueprint& blueprint, const Fabric& grown) {
  const IdVector<SwitchId, unsigned> tiers = graphs::switch_tiers(grown);
  for (const SwitchId id : tiers.ids())
    blueprint.devices[grown.graph().node_of(id)].level = tiers[id] == graphs::no_tier ? no_level : tiers[id];
  const auto height = [&](PortRef end) {
    return std::tuple(blueprint.is_switch(end.node), blueprint.devices[end.node].level, end);
  };
  for (Links& links : blueprint.links) {
    for (Link& link : links) {
      if (link.moved_from || height(link.ends[0]) < height(link.ends[1])) continue;
      std::swap(link.ends[0], link.ends[1]);
      std::swap(link.offer.transceivers[0], link.offer.transceivers[1]);
    }
  }
}

Fabric installed(const Blueprint& blueprint, unsigned phase, std::string name) {
  const auto record = std::make_shared<Installation>(Installation{blueprint.layout});
  for (const NodeId id : blueprint.devices.ids()) {
    if (blueprint.is_switch(id)) record->protocol = blueprint.devices[id].model->protocol;
  }
  record_mounts(blueprint, phase, *record);
  record_pieces(blueprint, phase, *record);
  FabricDraft draft = blueprint.draft_after(phase);
  draft.name = std::move(name);
  draft.installation = record;
  return Fabric(std::move(draft));
}

}  // namespace weft::plan
