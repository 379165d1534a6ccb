// These files run to gigabytes. Each row is therefore pieced together from text prepared once for its LID,
// and blocks of switches or nodes are formatted in parallel and written in order.

#include "routing/formats/table_writers.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "routing/paths/forwarding.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/formats/capture.hpp"
#include "topologies/graph/breadth_first.hpp"

namespace weft::dumps {
namespace {

/// Writes what `append(i, text)` gives for each i below `count`, in order.
void write_blocks(OutputFile& file, std::size_t count,
                  const std::function<void(std::size_t, std::string&)>& append) {
  std::size_t next = 0;
  const auto number = [&](tbb::flow_control& control) {
    if (next == count) control.stop();
    return next++;
  };
  const auto format = [&](std::size_t index) {
    std::string text;
    append(index, text);
    return text;
  };
  tbb::parallel_pipeline(
      2 * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, number) &
          tbb::make_filter<std::size_t, std::string>(tbb::filter_mode::parallel, format) &
          tbb::make_filter<std::string, void>(tbb::filter_mode::serial_in_order,
                                              [&](const std::string& text) { file.write(text); }));
  stop_if_cancelled();
}

std::string_view three_digits(PortNumber port) {
  static const auto texts = [] {
    std::array<std::string, 256> all;
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = fmt::format("{:03}", i);
    return all;
  }();
  return texts[raw(port)];
}

std::string_view kind_name(NodeKind kind) {
  if (kind == NodeKind::Switch) return "Switch";
  return kind == NodeKind::Router ? "Router" : "Channel Adapter";
}

IdRange<Lid> all_lids(const Fabric& fabric) { return {1, std::size_t{raw(fabric.top_lid())} + 1}; }

/// Least hops from each switch, in a row for each switch, up to `far`.
class HopMatrix {
 public:
  static constexpr unsigned far = 255;

  explicit HopMatrix(const SwitchGraph& graph) : size_(graph.switch_count()), hops_(size_ * size_) {
    graphs::BreadthFirst search(size_);
    for (const SwitchId from : graph.switches()) {
      search.clear();
      search.spread(from, graphs::over_channels(graph));
      for (const SwitchId to : graph.switches())
        hops_[raw(from) * size_ + raw(to)] = std::min(search.hops()[to], far);
    }
  }
  unsigned operator()(SwitchId from, SwitchId to) const { return hops_[raw(from) * size_ + raw(to)]; }

 private:
  std::size_t size_;
  std::vector<std::uint8_t> hops_;
};

/// As in OpenSM, the hops are the least that are possible through that port, the last cable included.
void append_hops(std::string& text, const SwitchGraph& graph, const HopMatrix& hops, SwitchId at,
                 PortNumber port, const Endpoint& destination) {
  const auto through = [&](ChannelId id) { return 1 + hops(graph.channels()[id].to, destination.attached); };
  const ChannelId channel = graph.channel_at(at, port);
  const bool last = at == destination.attached && port == destination.switch_port;
  if (!last &&
      (channel == no_channel || destination.attached == no_switch || through(channel) >= HopMatrix::far)) {
    text += "HOPS UNKNOWN\n";
    return;
  }
  const unsigned last_cable = destination.kind == NodeKind::Switch ? 0 : 1;
  const unsigned least = hops(at, destination.attached);
  const unsigned taken = last ? 0 : through(channel);
  text += three_digits(static_cast<PortNumber>(taken + last_cable)).substr(taken + last_cable < 100 ? 1 : 0);
  if (taken == least) {
    text += "   : yes\n";
    return;
  }
  PortNumber better = destination.switch_port;
  for (const ChannelId id : graph.channels_from(at)) {
    if (through(id) == least) better = graph.channels()[id].port;
  }
  text += fmt::format("   : No {} hop path possible via port {}!\n", least + last_cable, better);
}

/// The endpoints of each node, in GUID order.
std::vector<std::vector<EndpointId>> level_sources(const Fabric& fabric, const PathLevels& levels,
                                                   const UnknownLevels& unknown) {
  const auto& endpoints = fabric.graph().endpoints();
  std::map<Guid, std::vector<EndpointId>> by_node;
  for (const EndpointId id : endpoints.ids()) {
    const Node& node = fabric.node(endpoints[id].port.node);
    std::vector<EndpointId>& ports = by_node[node.guid];
    ports.push_back(id);
    if (ports.size() == 1) continue;
    for (const Lid lid : all_lids(fabric)) {
      if (levels.level(ports[0], lid) == levels.level(id, lid)) continue;
      if (unknown.has(ports[0], lid) || unknown.has(id, lid)) continue;
      throw JobFailure(
          fmt::format("opensm.psl cannot hold this routing: the ports of {} differ in their level "
                      "to LID {}",
                      describe(node), lid));
    }
  }
  std::vector<std::vector<EndpointId>> sources;
  sources.reserve(by_node.size());
  for (auto& [guid, ports] : by_node) sources.push_back(std::move(ports));
  return sources;
}

}  // namespace

void write_lfts(OutputFile& file, const Fabric& fabric, const ForwardingTables& tables) {
  struct Row {
    Lid lid;
    std::string before;
    std::string after;
  };
  std::vector<Row> rows;
  std::size_t bytes = 256;
  for (const Lid lid : all_lids(fabric)) {
    const auto owner = fabric.find_endpoint(lid);
    if (!owner) continue;
    const Endpoint& endpoint = fabric.graph().endpoints()[*owner];
    rows.push_back(
        {lid, fmt::format("0x{:04x} ", raw(lid)),
         fmt::format(" # {} portguid {}: '{}'\n", kind_name(endpoint.kind), to_string(endpoint.address.guid),
                     formats::printed_description(fabric.node(endpoint.port.node)))});
    bytes += rows.back().before.size() + 3 + rows.back().after.size();
  }
  write_blocks(file, fabric.graph().switch_count(), [&](std::size_t index, std::string& text) {
    const auto at = static_cast<SwitchId>(index);
    const Node& node = fabric.node(at);
    text.reserve(bytes);
    text += fmt::format("Unicast lids [0-{}] of switch Lid {} guid {} ('{}'):\n", fabric.top_lid(),
                        node.address(management_port).lid, to_string(node.guid),
                        formats::printed_description(node));
    for (const Row& row : rows) {
      if (const PortNumber port = tables.port(at, row.lid); port != no_route)
        text.append(row.before).append(three_digits(port)).append(row.after);
    }
    text += fmt::format("{} lids dumped\n", fabric.top_lid());
  });
}

void write_fdbs(OutputFile& file, const Fabric& fabric, const ForwardingTables& tables) {
  const SwitchGraph& graph = fabric.graph();
  const HopMatrix hops(graph);
  IdVector<Lid, std::string> starts(1);
  for (const Lid lid : all_lids(fabric)) starts.push_back(fmt::format("0x{:04X} : ", raw(lid)));
  write_blocks(file, graph.switch_count(), [&](std::size_t index, std::string& text) {
    const auto at = static_cast<SwitchId>(index);
    text.reserve(32 * starts.size());
    text += fmt::format("dump_ucast_routes: Switch {}\nLID    : Port : Hops : Optimal\n",
                        to_string(fabric.node(at).guid));
    for (const Lid lid : all_lids(fabric)) {
      text += starts[lid];
      const PortNumber port = tables.port(at, lid);
      if (port == no_route) {
        text += "UNREACHABLE\n";
        continue;
      }
      text.append(three_digits(port)).append("  : ");
      append_hops(text, graph, hops, at, port, graph.endpoints()[fabric.find_endpoint(lid).value()]);
    }
  });
}

void write_far(OutputFile& file, const Fabric& fabric, const Routing& routing) {
  const std::string_view state = routing.forwarding == ForwardingMode::Hashed ? "HBF" : "Free";
  IdVector<Lid, std::string> starts(1);
  for (const Lid lid : all_lids(fabric)) starts.push_back(fmt::format("0x{:04x}    ", raw(lid)));
  IdVector<PortNumber, std::string> ports;
  for (unsigned port = 0; port <= raw(no_route); ++port) ports.push_back(fmt::format("{:<15}", port));
  file.write("File version: 2\n");
  write_blocks(file, fabric.graph().switch_count(), [&](std::size_t index, std::string& text) {
    const auto at = static_cast<SwitchId>(index);
    text +=
        fmt::format("\nSwitch {}\nGroups Definition:\nGroup     Sub Group      WHBF      Ports\n{:-<40}\n",
                    to_string(fabric.node(at).guid), "");
    IdVector<GroupId, std::string> ends;
    for (const GroupId group : routing.groups.groups_of(at)) {
      text += fmt::format("{:<10}{:<15}{:<10}", raw(group), 0, 0);
      for (unsigned port = 0; port <= fabric.node(at).port_count(); ++port) {
        if (routing.groups.ports(at, group)[port]) text.append(std::to_string(port)).push_back(',');
      }
      text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
      ends.push_back(fmt::format("{:<15}{}\n", group == no_group ? "Static" : state, raw(group)));
    }
    text += fmt::format(
        "\nLFT Definition:\nPLFT_NUM: 0, top: 0x{:04x}\nLID       Static Port    Lid State      "
        "Group\n{:-<45}\n",
        raw(fabric.top_lid()), "");
    for (const Lid lid : all_lids(fabric))
      text.append(starts[lid])
          .append(ports[routing.tables.port(at, lid)])
          .append(ends[routing.groups.group(at, lid)]);
  });
}

void write_mcfdbs(OutputFile& file, const Fabric& fabric, const std::vector<MulticastGroup>& groups) {
  write_blocks(file, fabric.graph().switch_count(), [&](std::size_t index, std::string& text) {
    const auto at = static_cast<SwitchId>(index);
    for (const MulticastGroup& group : groups) {
      if (group.ports_at(at).empty()) continue;
      if (text.empty())
        text = fmt::format("\nSwitch {}\nLID    : Out Port(s)\n", to_string(fabric.node(at).guid));
      text += fmt::format("0x{:04X} :", raw(group.lid));
      for (const SwitchPort out : group.ports_at(at)) text += fmt::format(" 0x{:03X} ", raw(out.port));
      text += '\n';
    }
  });
}

void write_lane_map(OutputFile& file, const Fabric& fabric, const LaneMap& lanes) {
  const auto& endpoints = fabric.graph().endpoints();
  const bool all_nodes = std::ranges::any_of(endpoints, [&](const Endpoint& endpoint) {
    return paths::own_table(lanes, endpoint) != default_lane_table;
  });
  std::vector<NodeId> nodes;
  for (const NodeId id : fabric.nodes().ids()) {
    if (all_nodes || fabric.node(id).is_switch()) nodes.push_back(id);
  }
  std::ranges::sort(nodes, {}, [&](NodeId id) { return fabric.node(id).guid; });
  write_blocks(file, nodes.size(), [&](std::size_t index, std::string& text) {
    constexpr std::string_view digits = "0123456789abcdef";
    const std::string guid = to_string(fabric.node(nodes[index]).guid);
    const auto write_row = [&](PortNumber in, PortNumber out) {
      text += fmt::format("{} {} {}", guid, in, out);
      const LaneTable& table = lanes.table(nodes[index], in, out);
      for (std::size_t level = 0; level < table.size(); level += 2)
        text += {' ', '0', 'x', digits[raw(table[level])], digits[raw(table[level + 1])]};
      text += '\n';
    };
    for_each_port_pair(fabric, nodes[index], write_row);
    // The turns of a failed cable keep their VLs, for when it returns.
    const Node& node = fabric.node(nodes[index]);
    for (const PortNumber in : node.is_switch() ? node.external_ports() : IdRange<PortNumber>(0, 0)) {
      for (const PortNumber out : node.external_ports()) {
        const LaneTable& table = lanes.table(nodes[index], in, out);
        if (table != default_lane_table && table[0] != lanes.table(nodes[index], management_port, out)[0] &&
            !(fabric.cable_at({nodes[index], in}) && fabric.cable_at({nodes[index], out}))) {
          write_row(in, out);
        }
      }
    }
  });
}

std::string write_guid2lid(const Fabric& fabric) {
  std::string text;
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    const PortAddress& address = endpoint.address;
    // To OpenSM, only an empty line ends an entry.
    text += fmt::format("{} 0x{:04x} 0x{:04x}\n\n", to_string(address.guid), raw(address.lid),
                        raw(address.lid) + address.lid_count() - 1);
  }
  return text;
}

void write_path_levels(OutputFile& file, const Fabric& fabric, const PathLevels& levels,
                       const UnknownLevels& unknown, std::uint64_t max_full_rows) {
  std::vector<std::pair<Lid, std::string>> destinations;
  for (const Lid lid : all_lids(fabric)) {
    if (fabric.find_endpoint(lid)) destinations.emplace_back(lid, fmt::format(" {} ", lid));
  }
  const std::vector<std::vector<EndpointId>> sources = level_sources(fabric, levels, unknown);
  const bool full = sources.size() * destinations.size() <= max_full_rows;
  if (!full) {
    warn(
        fmt::format("opensm.psl would have {} rows, so those of level 0 are left out; ibdmchk needs them all",
                    sources.size() * destinations.size()));
  }
  write_blocks(file, sources.size(), [&](std::size_t index, std::string& text) {
    const EndpointId source = sources[index].front();
    const std::string guid = to_string(fabric.node(fabric.graph().endpoints()[source].port.node).guid);
    text.reserve(full ? 28 * destinations.size() : 0);
    for (const auto& [lid, lid_text] : destinations) {
      const auto is_unknown = [&, to = lid](EndpointId port) { return unknown.has(port, to); };
      if (unknown.count().all > 0 && std::ranges::any_of(sources[index], is_unknown)) {
        text.append(guid).append(lid_text).append("unknown\n");
        continue;
      }
      const unsigned level = raw(levels.level(source, lid));
      if (level == 0 && !full) continue;
      text.append(guid).append(lid_text);
      if (level >= 10) text += '1';
      text += static_cast<char>('0' + level % 10);
      text += '\n';
    }
  });
}

}  // namespace weft::dumps
