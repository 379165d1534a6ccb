#include "sim/ib/sessions.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include "sim/ib/node_agent.hpp"
#include "support/error.hpp"
#include "topologies/locate.hpp"
#include "wire/ib/link_codes.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::ib {
namespace {

constexpr std::size_t max_call_bytes = 4096;
constexpr std::size_t described_ports = AdapterDescription().ports.size();

AdapterDescription describe_adapter(Subnet& subnet, PortRef at) {
  AdapterDescription adapter{read_attribute(subnet, at, Attribute::NodeInfo).value()};
  const Device& device = subnet.device(at.node);
  for (const PortNumber number :
       IdRange<PortNumber>(0, device.is_switch ? 1 : std::min(device.ports.size(), described_ports))) {
    const Port& port = device.ports[number];
    PortDescription& described =
        adapter.ports[raw(number)] = {port.info, port.guid, nominal_megabits(port.rate) / 1000};
    constexpr unsigned keys_in_a_block = 32;
    for (unsigned first = 0; first < described.p_keys.size(); first += keys_in_a_block) {
      const Block keys =
          read_attribute(subnet, {at.node, number}, Attribute::PKeyTable, first / keys_in_a_block).value();
      for (unsigned i = 0; i < keys_in_a_block; ++i) described.p_keys[first + i] = get(keys, {16 * i, 16});
    }
  }
  return adapter;
}

}  // namespace

Sessions::~Sessions() {
  while (!sessions_.empty()) disconnect(sessions_.begin()->first);
}

SessionId Sessions::connect(Writer writer) {
  return sessions_.emplace(SessionId{++connections_}, Session{std::move(writer)}).first->first;
}

void Sessions::disconnect(SessionId id) {
  const auto session = sessions_.extract(id);
  if (!session) return;
  for (const auto agent : session.mapped().agents) {
    if (!agent) continue;
    snapshot_.withdraw();  // the port may lose IsSM
    emulator_.driver().remove(*agent);
  }
}

std::optional<std::size_t> Sessions::receive(SessionId id, ConstBytes stream) {
  ConstBytes rest = stream;
  for (FrameHeader header; rest.size() >= sizeof header;) {
    std::memcpy(&header, rest.data(), sizeof header);
    if (!header.is_sound()) return std::nullopt;
    if (rest.size() < sizeof header + header.padded_length()) break;
    handle(id, header, rest.subspan(sizeof header, header.length));
    rest = rest.subspan(sizeof header + header.padded_length());
  }
  return stream.size() - rest.size();
}

void Sessions::handle(SessionId id, const FrameHeader& header, ConstBytes body) {
  if (header.kind == FrameKind::Datagram) return send(sessions_.at(id), header, body);
  try {
    if (body.size() > max_call_bytes)
      throw InputError(fmt::format("a call may hold at most {} bytes", max_call_bytes));
    answer_call(id, header, body);
  } catch (const InputError& error) {
    sessions_.at(id).write({.kind = header.kind, .error = EINVAL}, text_bytes(error.what()));
  }
}

PortRef Sessions::attachment(ConstBytes name, unsigned port) const {
  const Fabric& design = emulator_.subnet().design();
  PortRef at = name.empty() ? emulator_.default_port()
                            : locate_end_port(design, std::string(name.begin(), name.end()));
  const Node& node = design.node(at.node);
  const unsigned number = port == 0 ? raw(at.port) : port;
  if (number >= described_ports || number > (node.is_switch() ? 0 : node.port_count())) {
    throw InputError(fmt::format("a program cannot attach to port {} of {}", number, describe(node)));
  }
  at.port = static_cast<PortNumber>(number);
  return at;
}

Sessions::Session& Sessions::open_session(const FrameHeader& header) {
  const auto found = sessions_.find(SessionId{header.session});
  if (found == sessions_.end() || !found->second.port) throw InputError("the port is not open");
  return found->second;
}

void Sessions::answer_call(SessionId id, FrameHeader header, ConstBytes body) {
  Session& caller = sessions_.at(id);
  header.error = 0;
  if (header.kind != FrameKind::Describe && header.kind != FrameKind::Open) snapshot_.withdraw();
  switch (header.kind) {
    case FrameKind::Describe:
      return caller.write(header, bytes_of(describe_adapter(emulator_.subnet(), attachment(body, 0))));
    case FrameKind::Open:
      if (caller.port) throw InputError("the port is open already");
      caller.port = attachment(body, header.port);
      header.session = raw(id);
      return caller.write(header, bytes_of(Snapshot::Place{raw(caller.port->node), raw(caller.port->port)}));
    case FrameKind::Register:
      header.agent = add_agent(open_session(header), body);
      return caller.write(header, bytes_of(*open_session(header).agents[header.agent]));
    case FrameKind::Unregister: {
      auto& agents = open_session(header).agents;
      if (header.agent >= agents.size() || !agents[header.agent]) throw InputError("there is no such agent");
      emulator_.driver().remove(*std::exchange(agents[header.agent], std::nullopt));
      return caller.write(header, {});
    }
    case FrameKind::Routes:
      header.error = emulator_.poll_routes() ? 0 : EAGAIN;
      return caller.write(header, {});
    case FrameKind::Fault: {
      std::string lines;
      for (const std::string& line : emulator_.inject({body.begin(), body.end()})) lines += line + '\0';
      return caller.write(header, text_bytes(lines));
    }
    default:
      throw InputError("there is no such call");
  }
}

std::uint32_t Sessions::add_agent(Session& session, ConstBytes body) {
  Registration wanted;
  const auto free = std::ranges::find_if(session.agents, [](const auto& agent) { return !agent; });
  if (body.size() != sizeof wanted) throw InputError("the registration has the wrong size");
  if (free == session.agents.end())
    throw InputError(fmt::format("a port has at most {} agents", max_agents_on_a_port));
  std::memcpy(&wanted, body.data(), sizeof wanted);
  const auto number = static_cast<std::uint32_t>(free - session.agents.begin());
  *free = emulator_.driver().add(
      {.port = *session.port,
       .mad_class = static_cast<MadClass>(wanted.mad_class),
       .class_version = static_cast<std::uint8_t>(wanted.class_version),
       .methods = std::bitset<128>(wanted.methods[1]) << 64 | std::bitset<128>(wanted.methods[0]),
       .whole_messages = wanted.whole_messages != 0,
       .receive = [&session, number](const Message& message) {
         session.write({.kind = FrameKind::Datagram,
                        .error = message.timed_out ? ETIMEDOUT : 0U,
                        .agent = number,
                        .lid = message.peer,
                        .level = message.level},
                       message.bytes);
       }});
  if (!*free) {
    throw InputError(fmt::format(
        "another program serves class {:#x} on this port; to run a subnet manager, start Weft with --no-sm",
        wanted.mad_class));
  }
  return number;
}

void Sessions::send(const Session& session, const FrameHeader& header, ConstBytes body) {
  if (header.agent >= session.agents.size() || !session.agents[header.agent]) return;
  // A tool retries only if it is told of a time-out before its own timer ends, so this one is 10% shorter.
  const Scheduler::Time timeout{std::int64_t{header.timeout_ms} * 900};
  snapshot_.note(body);
  emulator_.driver().send(*session.agents[header.agent],
                          {.peer = header.lid, .bytes = {body.begin(), body.end()}, .level = header.level},
                          timeout, header.retries);
}

}  // namespace weft::ib
