#include "planning/cable_list.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <boost/algorithm/string/case_conv.hpp>
#include <re2/re2.h>

#include "support/csv_input.hpp"
#include "support/csv_output.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/builder.hpp"

namespace weft::plan {
namespace {

/// Device, port, model, rack and unit. An adapter such as "node7 HCA-2" is a port of its host.
std::vector<std::string> end_cells(const Blueprint& blueprint, const FloorPlan& floor, PortRef end) {
  const Node& node = blueprint.fabric.node(end.node);
  const std::size_t blank = node.is_switch() ? std::string::npos : node.description.find(' ');
  const Part* model = blueprint.nodes[end.node].model;
  return {node.description.substr(0, blank),
          blank == std::string::npos ? std::to_string(raw(end.port)) : node.description.substr(blank + 1),
          model ? model->name : "", floor.places[end.node].rack(),
          std::to_string(floor.places[end.node].unit)};
}

struct EndColumns {
  std::string_view device;
  std::string_view port;
  std::string_view model;
};
constexpr std::array<EndColumns, 2> end_columns{
    {{"from_device", "from_port", "from_model"}, {"to_device", "to_port", "to_model"}}};

std::vector<CsvColumn> proposal_columns() {
  return {
      {"from_device", true, {"source device", "src device", "device a", "a device", "from", "source"}},
      {"from_port", true, {"source port", "src port", "port a", "a port"}},
      {"from_model", false, {"source model", "src model", "model a", "a model"}},
      {"to_device", true, {"destination device", "dst device", "device b", "b device", "to", "destination"}},
      {"to_port", true, {"destination port", "dst port", "port b", "b port"}},
      {"to_model", false, {"destination model", "dst model", "model b", "b model"}},
      {"length_m", false, {"length", "cable length"}},
      {"part", false, {"cable part", "cable type", "part number"}},
      {"work", false}};
}

/// 17 for "17", "17.0", "P17" or "Port 17".
std::optional<unsigned> port_number(const std::string& label) {
  static const RE2 form(R"([A-Za-z]*[ -]?0*([1-9]\d{0,5})(?:[.,]0+)?)");
  unsigned number = 0;
  return RE2::FullMatch(label, form, &number) ? std::optional(number) : std::nullopt;
}

class ProposalReader {
 public:
  ProposalReader(TextFile file, const Catalogue& catalogue)
      : draft_{.name = file.name},
        catalogue_(catalogue),
        rows_(read_csv(std::move(file), proposal_columns())) {
    for (const CsvRow& row : rows_) add_link(row);
  }

  Blueprint build(const std::vector<const Part*>& models, unsigned adapters_per_host) && {
    std::size_t guessed = 0;
    for (Device& device : devices_) {
      if (device.model.empty() ? device.sockets.size() > adapters_per_host
                               : is_switch_model(device, adapters_per_host)) {
        guessed += device.model.empty() ? 1 : 0;
        add_switch(device, models);
      } else {
        add_host(device);
      }
    }
    if (std::ranges::count(draft_.nodes, NodeKind::Adapter, &Node::kind) == 0) {
      throw InputError(
          draft_.name,
          fmt::format("no hosts: name the switches' models, or give more than {} adapters a host",
                      adapters_per_host));
    }
    if (guessed > 0) {
      warn(fmt::format(
          "{}: {} devices without a model have more than {} cables, and are priced as the cheapest "
          "switch that will do",
          draft_.name, guessed, adapters_per_host));
    }
    IdVector<CableId, CableOrder> cables;
    for (const Link& link : links_) {
      add_cable(link);
      cables.push_back(link.order);
    }
    assign_missing_lids(draft_);
    return {Fabric(std::move(draft_)), std::move(nodes_), std::move(cables)};
  }

 private:
  struct Socket {
    std::string label;
    std::size_t link;
    std::size_t end;
  };
  struct Device {
    std::string name;
    const CsvRow* first_row;
    std::string model;
    std::vector<Socket> sockets;
  };
  struct Link {
    const CsvRow* row;
    CableOrder order;
    std::array<PortRef, 2> ends;
  };
  using SocketKey = std::pair<std::size_t, std::string>;

  SocketKey note_end(const CsvRow& row, const EndColumns& columns) {
    if (!row.has(columns.device)) row.expected(columns.device, "a name");
    if (!row.has(columns.port)) row.expected(columns.port, "a port");
    const std::string name(row.text(columns.device));
    const auto [entry, fresh] = by_name_.emplace(boost::to_lower_copy(name), devices_.size());
    if (fresh) devices_.push_back({name, &row});
    Device& device = devices_[entry->second];
    const std::string model(row.text(columns.model));
    if (device.model.empty()) device.model = model;
    if (!model.empty() && boost::to_lower_copy(model) != boost::to_lower_copy(device.model))
      row.expected(columns.model, fmt::format("'{}', as above for {}", device.model, name));
    return {entry->second, boost::to_lower_copy(std::string(row.text(columns.port)))};
  }

  CableOrder read_order(const CsvRow& row) const {
    CableOrder order;
    const std::string work = boost::to_lower_copy(std::string(row.text("work")));
    if (!work.empty() && work != "new" && work != "growth") row.expected("work", "new or growth");
    if (work == "growth") order.work = Work::Growth;
    static const RE2 with_unit(R"((\d{1,5})(?:[.,](\d\d?))? ?[mM])");
    std::string whole;
    std::string decimals;
    if (RE2::FullMatch(std::string(row.text("length_m")), with_unit, &whole, &decimals)) {
      order.length_m = std::strtod((whole + '.' + decimals).c_str(), nullptr);
    } else if (row.has("length_m")) {
      order.length_m = row.number("length_m", 0, 1e5);
    }
    order.part = catalogue_.find(PartKind::Cable, row.text("part"));
    if (row.has("part") && !order.part) {
      row.fail(fmt::format("the catalogue has no cable '{}'; {}", row.text("part"),
                           catalogue_.suggestion(PartKind::Cable, row.text("part"))));
    }
    return order;
  }

  /// A cable that is listed from both ends counts once.
  void add_link(const CsvRow& row) {
    const std::array keys{note_end(row, end_columns[0]), note_end(row, end_columns[1])};
    const auto first = link_at_.find(keys[0]);
    const auto second = link_at_.find(keys[1]);
    if (keys[0] == keys[1]) row.fail("both ends are the same port");
    if (first != link_at_.end() && second != link_at_.end() && first->second == second->second) return;
    for (std::size_t end = 0; end < keys.size(); ++end) {
      const auto [taken, fresh] = link_at_.emplace(keys[end], links_.size());
      Device& device = devices_[keys[end].first];
      const std::string label(row.text(end_columns[end].port));
      if (!fresh)
        row.fail(fmt::format("port {} of {} is cabled on line {} too", label, device.name,
                             links_[taken->second].row->line()));
      device.sockets.push_back({label, links_.size(), end});
    }
    links_.push_back({&row, read_order(row)});
  }

  bool is_switch_model(const Device& device, unsigned adapters_per_host) const {
    if (catalogue_.find(PartKind::Switch, device.model)) return true;
    if (device.sockets.size() <= adapters_per_host) return false;
    device.first_row->fail(
        fmt::format("{} has {} cables, more than a host's {}, but the catalogue has no switch '{}'; {}",
                    device.name, device.sockets.size(), adapters_per_host, device.model,
                    catalogue_.suggestion(PartKind::Switch, device.model)));
  }

  const Part* model_for(const Device& device, unsigned ports, const std::vector<const Part*>& models) const {
    const Part* model = catalogue_.find(PartKind::Switch, device.model);
    if (model && model->ports < ports)
      device.first_row->fail(
          fmt::format("{} needs {} ports, but a {} has {}", device.name, ports, model->name, model->ports));
    if (model) return model;
    LinkSpeed speed = LinkSpeed::Xdr;  // of its slowest cable that is named
    bool named = false;
    for (const Socket& socket : device.sockets) {
      const Part* cable = links_[socket.link].order.part;
      named = named || cable;
      if (cable) speed = std::min(speed, cable->speed);
    }
    for (const Part* other : models) {
      if (other->ports >= ports && (!named || other->speed >= speed) &&
          (!model || other->price < model->price))
        model = other;
    }
    if (!model)
      device.first_row->fail(
          fmt::format("no switch in the catalogue has {} ports for {}", ports, device.name));
    return model;
  }

  /// Labels that are not plain numbers, such as "17/2", are numbered in the order of the list.
  void add_switch(const Device& device, const std::vector<const Part*>& models) {
    const bool numbered = std::ranges::all_of(
        device.sockets, [](const Socket& socket) { return port_number(socket.label).has_value(); });
    std::map<unsigned, const Socket*> ports;
    for (const Socket& socket : device.sockets) {
      if (!ports.emplace(numbered ? *port_number(socket.label) : ports.size() + 1, &socket).second)
        links_[socket.link].row->fail(
            fmt::format("port {} of {} is cabled twice", socket.label, device.name));
    }
    const Part* model = model_for(device, ports.rbegin()->first, models);
    const NodeId id = draft_.add_node(NodeKind::Switch, generators::made_up_guid(true, nodes_.size() + 1),
                                      device.name, model->ports);
    nodes_.push_back({Work::Buy, model});
    for (const auto& [port, socket] : ports)
      links_[socket->link].ends.at(socket->end) = {id, static_cast<PortNumber>(port)};
  }

  /// Adapters are ordered by their labels, which is what pairs them in rail traffic.
  void add_host(Device& device) {
    std::ranges::sort(device.sockets, {},
                      [](const Socket& socket) { return std::pair(socket.label.size(), socket.label); });
    std::ranges::replace(device.name, ' ', '_');
    for (const Socket& socket : device.sockets) {
      const bool bare = socket.label.find_first_not_of("0123456789") == std::string::npos;
      const NodeId id =
          draft_.add_node(NodeKind::Adapter, generators::made_up_guid(false, nodes_.size() + 1),
                          fmt::format("{} {}{}", device.name, bare ? "HCA-" : "", socket.label), 1);
      nodes_.push_back({links_[socket.link].order.work});
      links_[socket.link].ends.at(socket.end) = {id, PortNumber{1}};
    }
  }

  /// It runs at the speed of its slowest part.
  void add_cable(const Link& link) {
    const Part* a = nodes_[link.ends[0].node].model;
    const Part* b = nodes_[link.ends[1].node].model;
    if (!a && !b) link.row->fail("neither end is a switch; name the switch's model");
    LinkSpeed speed = LinkSpeed::Xdr;
    for (const Part* part : {a, b, link.order.part}) speed = part ? std::min(speed, part->speed) : speed;
    draft_.cables.push_back({link.ends[0], link.ends[1], {LinkWidth::X4, speed}});
  }

  FabricDraft draft_;
  const Catalogue& catalogue_;
  std::vector<CsvRow> rows_;
  std::vector<Device> devices_;
  std::map<std::string, std::size_t> by_name_;
  std::map<SocketKey, std::size_t> link_at_;
  std::vector<Link> links_;
  IdVector<NodeId, NodeOrder> nodes_;
};

}  // namespace

std::string write_cable_list(const Blueprint& blueprint, const Costing& costing) {
  const Fabric& fabric = blueprint.fabric;
  std::vector<CableId> listed;
  for (const CableId id : fabric.cables().ids()) {
    if (costing.cables[id].work != Work::Keep) listed.push_back(id);
  }
  std::ranges::sort(listed, {}, [&](CableId id) {
    const PortRef from = fabric.cables()[id].a;
    const Place place = costing.floor.places[from.node];
    return std::tuple(place.row, place.column, place.unit, raw(from.node), raw(from.port));
  });
  std::string text = csv_line({"cable", "work", "from_device", "from_port", "from_model", "from_rack",
                               "from_unit", "to_device", "to_port", "to_model", "to_rack", "to_unit",
                               "length_m", "part", "unplug_device", "unplug_port"});
  std::size_t number = 0;
  for (const CableId id : listed) {
    const CableOrder& order = costing.cables[id];
    std::vector<std::string> cells{std::to_string(++number), std::string(work_names.at(raw(order.work)))};
    for (const PortRef end : {fabric.cables()[id].a, fabric.cables()[id].b})
      std::ranges::move(end_cells(blueprint, costing.floor, end), std::back_inserter(cells));
    const auto& old = order.moved_from;
    cells.insert(cells.end(),
                 {fmt::format("{}", *order.length_m), order.part ? order.part->name : "",
                  old ? fabric.node(old->node).description : "", old ? std::to_string(raw(old->port)) : ""});
    text += csv_line(cells);
  }
  return text;
}

Blueprint read_proposal(TextFile file, const Catalogue& catalogue, const std::vector<const Part*>& models,
                        unsigned adapters_per_host) {
  return ProposalReader(std::move(file), catalogue).build(models, adapters_per_host);
}

}  // namespace weft::plan
