// The shared snapshot must answer as the emulator does, or not at all.

#include <cstring>

#include <gmock/gmock.h>
#include <unistd.h>

#include "sim/ib/local_transport.hpp"
#include "sim/ib/sessions.hpp"
#include "tests/fuzz/targets/packets.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::ib {
namespace {

/// A program on the triangle's node `attach`, with both ways to an answer.
struct SnapshotBench {
  explicit SnapshotBench(const std::string& attach = "near")
      : emulator(fuzz::triangle_fabric(), {.attach = attach, .engine = "minhop"}) {
    call(FrameKind::Open);
    std::memcpy(&place, last.data(), sizeof place);
    call(FrameKind::Register, bytes_of(Registration{}));
    std::memcpy(&agent, last.data(), sizeof agent);
    scan();
  }

  void call(FrameKind kind, ConstBytes body = {}) {
    sessions.handle(id, {.kind = kind, .session = raw(id)}, body);
  }

  /// Empty if there is no response.
  std::vector<std::uint8_t> ask_emulator(const Packet& request) {
    sessions.handle(id, {.kind = FrameKind::Datagram, .timeout_ms = 10, .lid = request.peer}, request.mad);
    while (emulator.scheduler().run_next()) continue;
    sessions.snapshot().refresh();
    return last.size() == mad_bytes ? last : std::vector<std::uint8_t>();
  }
  std::optional<Mad> ask_snapshot(Packet request) {
    put(request.mad, header::agent, agent);
    return snapshot.answer(place, request.mad);
  }
  void scan() { ask_emulator(make_smp({}, Method::Get, Attribute::NodeInfo)); }
  bool answers(std::vector<PortNumber> ports = {PortNumber{1}}) {
    return ask_snapshot(make_smp({.ports = std::move(ports)}, Method::Get, Attribute::NodeInfo)).has_value();
  }

  Emulator emulator;
  Sessions sessions{emulator};
  Snapshot snapshot{::dup(sessions.snapshot().descriptor())};
  std::vector<std::uint8_t> last;
  SessionId id =
      sessions.connect([this](FrameHeader, ConstBytes body) { last.assign(body.begin(), body.end()); });
  Snapshot::Place place;
  std::uint32_t agent = 0;
};

Packet random_get(std::mt19937& random) {
  constexpr std::array attributes{Attribute::NodeInfo, Attribute::NodeDescription, Attribute::SwitchInfo,
                                  Attribute::PortInfo, Attribute::MellanoxPortInfo};
  Route route;
  for (unsigned hops = random() % 5; hops > 0; --hops)
    route.ports.push_back(static_cast<PortNumber>(random() % 6));
  if (!route.ports.empty() && random() % 2 == 0) route.ports[0] = PortNumber{1};
  const std::uint32_t port = random() % 7, flag = random() % 4 == 0 ? port_info::extended_speeds_modifier : 0;
  return make_smp(route, Method::Get, attributes[random() % attributes.size()], port | flag);
}

TEST(IbSnapshot, AnswersEveryGoodGetWithTheEmulatorsBytesAndCounts) {
  std::mt19937 random(1);
  for (const char* attach : {"near", "far/2", "b"}) {
    for (const char* fault : {"repair", "down:port=a/2", "silent:node=c", "swap:port=a/1,with=c/1",
                              "degrade:port=a/3,width=1x", "duplicate:node=c,of=a"}) {
      SCOPED_TRACE(fmt::format("{} {}", attach, fault));
      SnapshotBench quick(attach), plain(attach);
      for (SnapshotBench* bench : {&quick, &plain}) {
        bench->call(FrameKind::Fault, text_bytes(fault));
        bench->scan();
      }
      for (int i = 0; i < 400; ++i) {
        const Packet request = random_get(random);
        const std::vector<std::uint8_t> expected = plain.ask_emulator(request);
        const auto answer = quick.ask_snapshot(request);
        ASSERT_EQ(answer.has_value(), !expected.empty() && status_of(expected) == Status::Ok);
        ASSERT_EQ(answer ? std::vector(answer->begin(), answer->end()) : quick.ask_emulator(request),
                  expected);
      }
      for (SnapshotBench* bench : {&quick, &plain})
        bench->ask_emulator({Lid{2}, make_request(MadClass::Performance, Method::Get, 0x12)});
      for (const NodeId node : plain.emulator.subnet().devices().ids()) {
        for (const PortNumber port : plain.emulator.subnet().device(node).ports.ids())
          EXPECT_EQ(quick.emulator.subnet().port({node, port}).counters,
                    plain.emulator.subnet().port({node, port}).counters);
      }
    }
  }
}

TEST(IbSnapshot, IsWithdrawnByAChangeAndStaysSoWhileFaultsAwaitPackets) {
  for (const char* fault : {"loss:rate=0.000001", "late:rate=0.000001,ms=1", "down:port=a/2,after=1000"}) {
    SnapshotBench bench;
    EXPECT_TRUE(bench.answers());
    bench.call(FrameKind::Fault, text_bytes(fault));
    EXPECT_FALSE(bench.answers());
    bench.scan();
    EXPECT_FALSE(bench.answers()) << fault;
  }
  SnapshotBench bench;
  bench.call(FrameKind::Fault, text_bytes("flap:port=a/2,ms=1000"));
  bench.sessions.handle(bench.id, {.kind = FrameKind::Datagram},
                        make_smp({}, Method::Get, Attribute::NodeInfo).mad);
  bench.emulator.scheduler().run_until(bench.emulator.scheduler().now());
  bench.sessions.snapshot().refresh();
  EXPECT_FALSE(bench.answers());
}

TEST(IbSnapshot, LeavesANodeWithAnMKeyToTheEmulator) {
  SnapshotBench bench;
  const Route to_a{.ports = {PortNumber{1}}};
  Block info = smp_block(bench.ask_emulator(make_smp(to_a, Method::Get, Attribute::PortInfo)));
  put(info, port_info::m_key, 7);
  Packet protect = make_smp(to_a, Method::Set, Attribute::PortInfo);
  set_smp_block(protect.mad, info);
  EXPECT_EQ(status_of(bench.ask_emulator(protect)), Status::Ok);
  EXPECT_FALSE(bench.answers({}));
  bench.scan();
  EXPECT_TRUE(bench.answers({}));
  EXPECT_FALSE(bench.answers());
}

}  // namespace
}  // namespace weft::ib
