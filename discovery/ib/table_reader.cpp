// A switch of n cabled ports has n * (n + 1) SL-to-VL tables, and a request reads one. Nodes are read side by
// side, but each has one request at a time: VL 15 has no flow control, and the queue stays as short as the
// list of nodes.

#include "discovery/ib/table_reader.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "support/error.hpp"
#include "support/log.hpp"
#include "wire/ib/attributes.hpp"
#include "wire/ib/table_blocks.hpp"

namespace weft::ib {
namespace {

using Modifiers = std::vector<std::uint32_t>;

struct PortLanes {
  bool maps_levels = false;
  unsigned operational = 1;
};

class TableReader {
 public:
  TableReader(Requester& requester, const Fabric& fabric, Lid own_lid)
      : requester_(requester), fabric_(fabric), own_lid_(own_lid), routing_{ForwardingTables(fabric)} {
    for (const Node& node : fabric.nodes()) ports_.emplace_back(node.ports.size());
    for (const Endpoint& endpoint : fabric.graph().endpoints())
      targets_.push_back({&endpoint, {endpoint.address.lid}});
  }

  Routing read() && {
    for (const auto step :
         {&TableReader::find_route, &TableReader::read_switch_information, &TableReader::read_lft,
          &TableReader::read_mft, &TableReader::read_port_lanes, &TableReader::read_lane_tables}) {
      for (Target& target : targets_) (this->*step)(target);
      requester_.finish();
    }
    for (auto& [lid, ports] : groups_) {
      std::sort(ports.begin(), ports.end());
      routing_.multicast.push_back({lid, std::move(ports)});
    }
    if (past_operational_ > 0) {
      warn(fmt::format(
          "{} SL-to-VL tables name a VL that their port does not operate; those SLs count as dropped",
          past_operational_));
    }
    return std::move(routing_);
  }

 private:
  /// A switch, or one port of another node.
  struct Target {
    const Endpoint* endpoint = nullptr;
    Route route;
    bool has_sl_mapping = false;
    Block switch_info{};

    NodeId node() const { return endpoint->port.node; }
    bool is_switch() const { return endpoint->kind == NodeKind::Switch; }
  };
  using Take = std::function<void(std::uint32_t modifier, const Block&)>;
  struct Series {
    const Target& target;
    Attribute attribute;
    std::string_view name;
    Modifiers modifiers;
    Take take;
  };

  JobFailure withheld(const Target& target, std::string_view name) const {
    return JobFailure(fmt::format("{} does not give its {} when asked by LID",
                                  describe(fabric_.node(target.node())), name));
  }

  void ask(Series series) { ask_from(std::make_shared<const Series>(std::move(series)), 0); }

  void ask_from(const std::shared_ptr<const Series>& series, std::size_t index) {
    if (index == series->modifiers.size()) return;
    requester_.get(series->target.route, series->attribute, series->modifiers[index],
                   [this, series, index](const std::optional<Block>& block) {
                     if (!block) throw withheld(series->target, series->name);
                     series->take(series->modifiers[index], *block);
                     ask_from(series, index + 1);
                   });
  }

  /// Tables that lose a host are worth reading too, so such a host is asked through its switch.
  void find_route(Target& target) {
    requester_.get(target.route, Attribute::PortInfo, 0, [this, &target](const std::optional<Block>& info) {
      const Endpoint& endpoint = *target.endpoint;
      if (info) {
        target.has_sl_mapping = get<bool>(*info, port_info::has_sl_mapping);
        if (!target.is_switch()) note_lanes(target, endpoint.port.port, *info);
        return;
      }
      if (target.is_switch() || endpoint.attached == no_switch || !target.route.ports.empty())
        throw withheld(target, "PortInfo");
      target.route = {
          fabric_.node(endpoint.attached).address(management_port).lid, {endpoint.switch_port}, own_lid_};
      find_route(target);
    });
  }

  void read_switch_information(Target& target) {
    if (!target.is_switch()) return;
    ask({target, Attribute::SwitchInfo, "SwitchInfo", {0}, [&target](std::uint32_t, const Block& info) {
           target.switch_info = info;
         }});
  }

  void read_lft(Target& target) {
    if (!target.is_switch()) return;
    const std::size_t top =
        raw(std::min(get<Lid>(target.switch_info, switch_info::linear_top), fabric_.top_lid()));
    Modifiers blocks(top / sizeof(Block) + 1);
    std::iota(blocks.begin(), blocks.end(), 0);
    ask({target, Attribute::LinearForwardingTable, "LFT", std::move(blocks),
         [this, at = target.endpoint->attached, top](std::uint32_t number, const Block& block) {
           const std::size_t first = number * block.size();
           for (const Lid lid : IdRange<Lid>(first, std::min(first + block.size(), top + 1))) {
             if (fabric_.find_endpoint(lid))
               routing_.tables.set_port(at, lid, PortNumber{block[raw(lid) - first]});
           }
         }});
  }

  /// A switch forwards no group above its MulticastFDBTop, if that is set.
  void read_mft(Target& target) {
    if (!target.is_switch()) return;
    constexpr unsigned last_group = 0xFFFE;
    const unsigned none = raw(MulticastBlock::no_groups);
    unsigned top = std::min(none + get<unsigned>(target.switch_info, switch_info::multicast_cap), last_group);
    if (const auto set = get<unsigned>(target.switch_info, switch_info::multicast_top); set >= none)
      top = std::min(top, set);
    const unsigned ports = fabric_.node(target.node()).port_count();
    ask({target, Attribute::MulticastForwardingTable, "MFT",
         multicast_modifiers(static_cast<Lid>(top), ports),
         [this, at = target.endpoint->attached, top, ports](std::uint32_t modifier, const Block& bits) {
           const auto block = MulticastBlock::of(modifier);
           const IdRange<PortNumber> outs(block.first_port(),
                                          std::min(block.first_port() + MulticastBlock::ports, ports + 1));
           for (const Lid lid : IdRange<Lid>(
                    block.first_group(), std::min(block.first_group() + MulticastBlock::groups, top + 1))) {
             for (const PortNumber out : outs) {
               if (get<bool>(bits, MulticastBlock::bit(lid, out))) groups_[lid].push_back({at, out});
             }
           }
         }});
  }

  void note_lanes(const Target& target, PortNumber port, const Block& info) {
    ports_[target.node()][port] = {
        target.has_sl_mapping && data_lanes(get<unsigned>(info, port_info::vl_cap)) > 1,
        data_lanes(get<unsigned>(info, port_info::operational_vls))};
  }

  void read_port_lanes(Target& target) {
    if (!target.is_switch() || !target.has_sl_mapping) return;
    Modifiers cabled;
    for (const PortNumber port : fabric_.node(target.node()).external_ports()) {
      if (fabric_.cable_at({target.node(), port})) cabled.push_back(raw(port));
    }
    ask({target, Attribute::PortInfo, "PortInfo", std::move(cabled),
         [this, &target](std::uint32_t port, const Block& info) {
           note_lanes(target, static_cast<PortNumber>(port), info);
         }});
  }

  void read_lane_tables(Target& target) {
    const NodeId node = target.node();
    Modifiers pairs;
    for_each_port_pair(fabric_, node, [&](PortNumber in, PortNumber out) {
      if (!target.is_switch() && out != target.endpoint->port.port) return;
      if (!ports_[node][out].maps_levels) return routing_.lanes.set(fabric_, node, in, out, LaneTable{});
      pairs.push_back(target.is_switch() ? sl_to_vl::modifier(in, out) : 0);
    });
    ask({target, Attribute::SlToVlTable, "SL-to-VL table", std::move(pairs),
         [this, &target](std::uint32_t pair, const Block& block) {
           const auto out =
               target.is_switch() ? static_cast<PortNumber>(pair & 0xFF) : target.endpoint->port.port;
           take_lane_table(target.node(), static_cast<PortNumber>(pair >> 8), out, block);
         }});
  }

  void take_lane_table(NodeId node, PortNumber in, PortNumber out, const Block& block) {
    const LaneTable given = sl_to_vl::unpack(get(block, sl_to_vl::mapping));
    LaneTable table = given;
    std::ranges::replace_if(
        table, [&](VirtualLane lane) { return raw(lane) >= ports_[node][out].operational; }, drop_lane);
    if (table != given) ++past_operational_;
    routing_.lanes.set(fabric_, node, in, out, table);
  }

  Requester& requester_;
  const Fabric& fabric_;
  Lid own_lid_;
  Routing routing_;
  std::vector<Target> targets_;
  IdVector<NodeId, IdVector<PortNumber, PortLanes>> ports_;
  std::map<Lid, std::vector<SwitchPort>> groups_;
  std::size_t past_operational_ = 0;
};

}  // namespace

Routing read_node_tables(Requester& requester, const Fabric& fabric, Lid own_lid) {
  return TableReader(requester, fabric, own_lid).read();
}

}  // namespace weft::ib
