#include "harness/opensm/read_back.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include "discovery/ib/routing_reader.hpp"
#include "discovery/ib/table_reader.hpp"
#include "sim/ib/node_agent.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::opensm {
namespace {

/// A port of an emulator that is being served. The manager's time-out is the only one.
class ServedPort : public ib::Transport {
 public:
  ServedPort(ManagerRun& manager, const std::string& socket, const std::string& node)
      : manager_(manager), socket_(ib::connect_to_emulator(socket.c_str())) {
    ib::Answer opened, registered;
    require(ib::call(socket_.number(), {.kind = ib::FrameKind::Open}, ib::text_bytes(node), opened));
    require(ib::call(socket_.number(), {.kind = ib::FrameKind::Register, .session = opened.header.session},
                     ib::bytes_of(ib::Registration{.whole_messages = 1}), registered));
    agent_ = registered.header.agent;
  }

  void send(const ib::Packet& request, std::chrono::milliseconds /*timeout*/) override {
    require(ib::send_frame(
        socket_.number(),
        {.kind = ib::FrameKind::Datagram, .agent = agent_, .timeout_ms = INT32_MAX, .lid = request.peer},
        request.mad));
  }

  ib::Reply receive() override {
    manager_.wait_until_readable(socket_.number());
    ib::FrameHeader header;
    require(ib::receive_bytes(socket_.number(), &header, sizeof header));
    ib::Reply reply{header.error != 0, std::vector<std::uint8_t>(header.padded_length())};
    require(ib::receive_bytes(socket_.number(), reply.bytes.data(), reply.bytes.size()));
    reply.bytes.resize(header.length);
    return reply;
  }

 private:
  static void require(int result) {
    if (result < 0) throw InputError(fmt::format("cannot reach the emulator: {}", std::strerror(-result)));
  }

  ManagerRun& manager_;
  Descriptor socket_;
  std::uint32_t agent_ = 0;
};

/// Hands each packet straight to the agent of the port that has its LID in the design.
class Registers : public ib::Transport {
 public:
  explicit Registers(ib::Subnet& subnet) : subnet_(subnet) {}

  void send(const ib::Packet& request, std::chrono::milliseconds /*timeout*/) override {
    const Fabric& fabric = subnet_.design();
    ib::Mad mad = request.mad;
    const bool answered = ib::answer_smp(
        subnet_, fabric.graph().endpoints()[fabric.find_endpoint(request.peer).value()].port, mad);
    replies_.push_back({!answered, {mad.begin(), mad.end()}});
  }

  ib::Reply receive() override {
    ib::Reply reply = std::move(replies_.front());
    replies_.pop_front();
    return reply;
  }

 private:
  ib::Subnet& subnet_;
  std::deque<ib::Reply> replies_;
};

void warn_of_unknown_levels(const Fabric& fabric, const std::vector<const Endpoint*>& endpoints,
                            const UnknownLevels& unknown) {
  std::uint64_t pairs = 0;
  for (const Endpoint* source : endpoints) {
    const EndpointId id = fabric.find_endpoint(source->address.lid).value();
    pairs += std::ranges::count_if(endpoints, [&](const Endpoint* destination) {
      return source->is_host() && destination->is_host() && unknown.has(id, destination->address.lid);
    });
  }
  if (pairs > 0)
    warn(fmt::format("OpenSM has no path record for {} pairs of hosts; they are given SL 0", pairs));
}

bool keeps_levels_on_own_lanes(const LaneMap& lanes, LevelSet used) {
  return std::ranges::all_of(lanes.tables(), [&](const LaneTable& table) {
    for (unsigned level = 0; level < service_levels; ++level) {
      if (used[level] && table[level] != default_lane_table[level]) return false;
    }
    return true;
  });
}

}  // namespace

void read_levels(ManagerRun& manager, const std::string& socket, const Fabric& fabric, const Part& part,
                 PathLevels& levels) {
  ServedPort port(manager, socket, to_string(fabric.node(part.front()).guid));
  ib::Requester requester(port, {.in_flight = 4, .retries = 0});
  ib::AdministratorClient administrator(requester);
  ib::RoutingInForce read{Routing{ForwardingTables(fabric)}};
  ib::read_levels(requester, administrator, fabric, read);
  const std::vector<const Endpoint*> endpoints = endpoints_of(fabric, part);
  if (read.unknown.count().between_hosts > 0) warn_of_unknown_levels(fabric, endpoints, read.unknown);
  if (!levels.assigned()) {
    levels = std::move(read.routing.levels);
    return;
  }
  for (const Endpoint* endpoint : endpoints) {
    for (const Lid lid : endpoint->lids())
      std::ranges::copy(read.routing.levels.toward(lid), levels.toward(lid).begin());
  }
}

void check_programmed(const ib::Subnet& subnet, const Part& part) {
  for (const Endpoint* endpoint : endpoints_of(subnet.design(), part)) {
    const ib::Port& port = subnet.port(endpoint->port);
    const Node& node = subnet.design().node(endpoint->port.node);
    if (ib::get<Lid>(port.info, ib::port_info::sm_lid) == no_lid) {
      throw JobFailure(fmt::format("OpenSM did not reach {}; a subnet manager reaches at most {} hops",
                                   describe(node), ib::max_directed_hops));
    }
    if (const PortAddress now = port.address(); now != endpoint->address) {
      throw JobFailure(fmt::format("OpenSM gave {} LID {} with LMC {}, in place of LID {} with LMC {}",
                                   describe(node), now.lid, now.lmc, endpoint->address.lid,
                                   endpoint->address.lmc));
    }
  }
}

Routing read_tables(ib::Subnet& subnet, PathLevels levels) {
  const Fabric& fabric = subnet.design();
  Registers registers(subnet);
  ib::Requester requester(registers, {});
  Routing routing = ib::read_node_tables(requester, fabric, no_lid);
  const LevelSet used = levels_in_use(fabric, levels);
  if (used.count() > 1) routing.levels = std::move(levels);
  if (keeps_levels_on_own_lanes(routing.lanes, used)) routing.lanes = {};
  return routing;
}

}  // namespace weft::opensm
