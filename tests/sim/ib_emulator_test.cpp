// The InfiniBand emulator at the level of packets, and its server under clients that misbehave.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sim/ib/local_transport.hpp"
#include "sim/ib/remote.hpp"
#include "sim/ib/server.hpp"
#include "tests/helpers/expect_error.hpp"
#include "topologies/builder.hpp"
#include "wire/ib/records.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::ib {
namespace {

using std::chrono::milliseconds;

/// near (LID 1) - left (2) = right (3) - far (4 and 5). Hosts are on port 1; ports 2 and 3 join the switches.
Fabric pair_of_switches() {
  generators::FabricBuilder builder("pair", {LinkWidth::X4, LinkSpeed::Edr});
  const NodeId near = builder.add_adapter("near mlx5_0"), left = builder.add_switch("left", 20),
               right = builder.add_switch("right", 4), far = builder.add_adapter("far mlx5_0");
  builder.connect(near, left);
  builder.connect(far, right);
  builder.connect(left, right, 2);
  builder.draft().nodes[far].ports[PortNumber{1}].lmc = 1;
  return std::move(builder).finish();
}

Route directed(std::initializer_list<std::uint8_t> ports) {
  Route route;
  for (const std::uint8_t port : ports) route.ports.push_back(PortNumber{port});
  return route;
}

Block block_with(std::initializer_list<std::pair<Field, std::uint64_t>> values, Block block = {}) {
  for (const auto& [field, value] : values) put(block, field, value);
  return block;
}

struct Bench {
  explicit Bench(const EmulatorOptions& options = {.engine = "minhop"})
      : emulator(pair_of_switches(), options) {}

  Reply exchange(const Packet& request) {
    transport.send(request, milliseconds(100));
    return transport.receive();
  }
  Block read(const Route& route, Attribute attribute, std::uint32_t modifier = 0) {
    const Reply reply = exchange(make_smp(route, Method::Get, attribute, modifier));
    if (reply.timed_out || status_of(reply.bytes) != Status::Ok) throw std::runtime_error("no attribute");
    return smp_block(reply.bytes);
  }
  bool answers(const Route& route) {
    return !exchange(make_smp(route, Method::Get, Attribute::NodeInfo)).timed_out;
  }
  Status write(const Route& route, Attribute attribute, std::uint32_t modifier, const Block& block) {
    Packet request = make_smp(route, Method::Set, attribute, modifier);
    set_smp_block(request.mad, block);
    return status_of(exchange(request).bytes);
  }
  /// Changes fields of a PortInfo, and leaves the states alone unless they are among them.
  Status change_port(const Route& route, unsigned port,
                     std::initializer_list<std::pair<Field, std::uint64_t>> values) {
    const Block now = block_with({{port_info::state, 0}, {port_info::physical_state, 0}},
                                 read(route, Attribute::PortInfo, port));
    return write(route, Attribute::PortInfo, port, block_with(values, now));
  }
  Reply query(Method method, RecordType type, std::uint64_t components, const Block& wanted) {
    Packet request{Lid{1}, make_request(MadClass::Administration, method, raw(type))};
    put(request.mad, sa::components, components);
    std::ranges::copy(wanted, request.mad.begin() + sa::data_offset);
    return exchange(request);
  }
  std::size_t paths(std::uint64_t components, const Block& wanted) {
    return (query(Method::GetTable, RecordType::Path, components, wanted).bytes.size() - sa::data_offset) /
           path_record::bytes;
  }

  Emulator emulator;
  LocalTransport transport{emulator, emulator.default_port()};
};

TEST(IbPackets, ADirectedRequestHasTheBytesOfTheSpecification) {
  const Mad mad = make_smp(directed({1, 7}), Method::Get, Attribute::PortInfo, 3).mad;
  EXPECT_THAT(std::vector(mad.begin(), mad.begin() + 8), ::testing::ElementsAre(1, 0x81, 1, 1, 0, 0, 0, 2));
  EXPECT_THAT(std::vector(mad.begin() + 16, mad.begin() + 24),
              ::testing::ElementsAre(0, 0x15, 0, 0, 0, 0, 0, 3));
  EXPECT_THAT(std::vector(mad.begin() + 32, mad.begin() + 36), ::testing::Each(0xFF));
  EXPECT_THAT(std::vector(mad.begin() + 128, mad.begin() + 132), ::testing::ElementsAre(0, 1, 7, 0));
}

RC_GTEST_PROP(IbPackets, AFieldChangesOnlyItsOwnBits, (Block before, std::uint64_t value)) {
  const Field field{*rc::gen::inRange(0U, 448U), *rc::gen::inRange(1U, 57U)};
  Block after = before;
  put(after, field, value);
  RC_ASSERT(get(after, field) == (value & field.max()));
  put(after, field, get(before, field));
  RC_ASSERT(after == before);
}

RC_GTEST_PROP(IbPackets, ATableOfAnyLengthSurvivesLossAndReordering, (std::uint32_t seed)) {
  std::mt19937 random(seed);
  const Mad head = make_request(MadClass::Administration, Method::GetTable, 0);
  std::vector<std::uint8_t> message(head.begin(), head.begin() + sa::data_offset);
  put(message, rmpp::active, true);
  for (unsigned i = seed % 2 == 0 ? random() % 4 * 200 : random() % 60000; i > 0; --i)
    message.push_back(i % 251);
  RmppSender sender(message);
  RmppReceiver receiver;
  for (; !sender.finished(); sender.rewind()) {
    std::vector<Mad> segments;
    while (const auto segment = sender.next_segment()) segments.push_back(*segment);
    std::shuffle(segments.begin(), segments.end(), random);
    for (const Mad& segment : segments) {
      const auto ack = random() % 5 == 0 ? std::nullopt : receiver.accept(segment);
      if (ack && random() % 5 != 0) sender.acknowledge(*ack);
    }
  }
  const std::vector<std::uint8_t> got = receiver.take_message();
  RC_ASSERT(
      std::equal(got.begin() + sa::data_offset, got.end(), message.begin() + sa::data_offset, message.end()));
}

TEST(IbForwarding, DirectedRoutesRecordTheWayBackAndStopAtDeadEnds) {
  Bench bench;
  const Reply reply = bench.exchange(make_smp(directed({1, 3, 1}), Method::Get, Attribute::NodeDescription));
  EXPECT_EQ(description_text(smp_block(reply.bytes)), "far mlx5_0");
  EXPECT_TRUE(get<bool>(reply.bytes, smp::returning));
  EXPECT_THAT(std::vector(&reply.bytes[smp::return_path + 1], &reply.bytes[smp::return_path + 4]),
              ::testing::ElementsAre(1, 3, 1));
  for (const Route& dead :
       {directed({2}), directed({1, 4}), directed({1, 21}), directed({1, 0}), directed({1, 2, 1, 1})}) {
    EXPECT_FALSE(bench.answers(dead));
  }
}

TEST(IbForwarding, LidRoutesFollowTheProgrammedTables) {
  Bench bench;
  EXPECT_TRUE(bench.answers({Lid{5}}));
  Block table = bench.read(directed({1, 2}), Attribute::LinearForwardingTable);
  for (const std::uint8_t port : {255, 4, 0, 2}) {  // no entry, no cable, the switch itself, a loop
    table[5] = port;
    ASSERT_EQ(bench.write(directed({1, 2}), Attribute::LinearForwardingTable, 0, table), Status::Ok);
    EXPECT_FALSE(bench.answers({Lid{5}}));
    EXPECT_TRUE(bench.answers({Lid{4}}));
  }
  bench.write(directed({1}), Attribute::SwitchInfo, 0, block_with({{switch_info::linear_top, 3}}));
  EXPECT_FALSE(bench.answers({Lid{4}}));
  EXPECT_FALSE(Bench({.no_manager = true, .keep_lids = true}).answers({Lid{3}}));
}

TEST(IbAgent, PortStatesGoOneStepAtATime) {
  Bench bench({.no_manager = true});
  const auto set = [&](PortState state) {
    return bench.change_port(directed({1}), 2, {{port_info::state, raw(state)}});
  };
  const auto state_at = [&](const Route& route) {
    return get<PortState>(bench.read(route, Attribute::PortInfo, 2), port_info::state);
  };
  EXPECT_EQ(set(PortState::Active), Status::BadValue);
  EXPECT_EQ(set(PortState::Armed), Status::Ok);
  EXPECT_EQ(set(PortState::Active), Status::Ok);
  EXPECT_EQ(state_at(directed({1})), PortState::Active);
  EXPECT_EQ(state_at(directed({1, 2})), PortState::Initialize);
  EXPECT_EQ(set(PortState::Down), Status::Ok);
  EXPECT_EQ(state_at(directed({1})), PortState::Initialize);
  EXPECT_EQ(bench.change_port(directed({1}), 4, {{port_info::state, raw(PortState::Armed)}}),
            Status::BadValue);
  EXPECT_EQ(bench.change_port({}, 1, {{port_info::lid, 0xC000}}), Status::BadValue);
}

TEST(IbAgent, EnabledRatesTakeEffectWhenTheLinkRetrains) {
  Bench bench;
  const auto rate = [&] { return to_string(bench.emulator.subnet().port({NodeId{2}, PortNumber{2}}).rate); };
  bench.change_port(directed({1}), 2, {{port_info::width_enabled, 1}, {port_info::extended_enabled, 30}});
  EXPECT_EQ(rate(), "4xEDR");
  bench.change_port(directed({1}), 2, {{port_info::physical_state, raw(PhysicalState::Polling)}});
  EXPECT_EQ(rate(), "1xQDR");
  bench.change_port(
      directed({1}), 2,
      {{port_info::width_enabled, 255}, {port_info::extended_enabled, 31}, {port_info::state, 1}});
  EXPECT_EQ(rate(), "4xEDR");
}

TEST(IbAgent, TablesKeepWhatIsWrittenAndRefuseBlocksThatTheyLack) {
  Bench bench;
  const Block pattern = block_with({{{0, 64}, 0x0102'0304'0506'0708}});
  struct Case {
    Attribute attribute;
    std::uint32_t written, untouched, absent;
  };
  for (const Case& table : {Case{Attribute::MulticastForwardingTable, 1U << 28 | 31, 31, 2U << 28},
                            Case{Attribute::SlToVlTable, 0x0203, 0x0302, 0x1501},
                            Case{Attribute::VlArbitrationTable, 0x30002, 0x10002, 0x20002},
                            Case{Attribute::PKeyTable, 0x20000, 0x30000, 0x20001},
                            Case{Attribute::LinearForwardingTable, 767, 766, 768}}) {
    SCOPED_TRACE(raw(table.attribute));
    EXPECT_EQ(bench.write(directed({1}), table.attribute, table.written, pattern), Status::Ok);
    EXPECT_EQ(bench.read(directed({1}), table.attribute, table.written), pattern);
    EXPECT_NE(bench.read(directed({1}), table.attribute, table.untouched), pattern);
    EXPECT_EQ(bench.write(directed({1}), table.attribute, table.absent, pattern), Status::BadValue);
  }
  bench.write(directed({1, 2}), Attribute::SlToVlTable, 0x30000, pattern);  // for every pair of ports
  EXPECT_EQ(bench.read(directed({1, 2}), Attribute::SlToVlTable, 0x0401), pattern);
  EXPECT_EQ(bench.write({}, Attribute::LinearForwardingTable, 0, pattern), Status::BadAttribute);
  EXPECT_EQ(bench.write({}, Attribute::NodeInfo, 0, pattern), Status::BadAttribute);
}

TEST(IbAgent, OnlySubnetManagementCrossesALinkThatIsNotActive) {
  Bench bench({.no_manager = true, .keep_lids = true});
  Block table{};
  table[1] = 1;
  bench.write(directed({1}), Attribute::LinearForwardingTable, 0, table);
  bench.write(directed({1}), Attribute::SwitchInfo, 0, block_with({{switch_info::linear_top, 2}}));
  const Packet counters{Lid{2}, make_request(MadClass::Performance, Method::Get, performance::port_counters)};
  EXPECT_TRUE(bench.answers({Lid{2}}));
  EXPECT_TRUE(bench.exchange(counters).timed_out);
  for (const PortState state : {PortState::Armed, PortState::Active}) {
    for (const Route& route : {Route{}, directed({1})})
      bench.change_port(route, 1, {{port_info::state, raw(state)}});
  }
  EXPECT_FALSE(bench.exchange(counters).timed_out);
}

TEST(IbTraps, DoNotKeepALinkFlapping) {
  Bench bench({.engine = "minhop", .faults = {"flap:port=left/3,every=1"}});
  EXPECT_TRUE(bench.answers(directed({1, 2})));
  for (int events = 0; bench.emulator.scheduler().run_next(); ++events) ASSERT_LT(events, 1000);
  EXPECT_EQ(bench.emulator.subnet().port({NodeId{1}, PortNumber{3}}).counter(Counter::LinkDowns), 1U);
}

TEST(IbTraps, ASwitchRepeatsItsTrapUntilItIsRepressed) {
  Bench bench({.no_manager = true, .keep_lids = true});
  Block table{};
  table[1] = 1;
  bench.write(directed({1}), Attribute::LinearForwardingTable, 0, table);
  bench.write(directed({1}), Attribute::SwitchInfo, 0,
              block_with({{switch_info::linear_top, 2}, {switch_info::port_state_change, 1}}));
  bench.change_port(directed({1}), 0, {{port_info::sm_lid, 1}});
  const auto changed = [&] {
    return get<bool>(bench.read(directed({1}), Attribute::SwitchInfo), switch_info::port_state_change);
  };
  EXPECT_FALSE(changed());

  Driver& driver = bench.emulator.driver();
  std::vector<std::uint64_t> issuers;
  AgentId id{};
  const auto repress_the_third = [&](Message trap) {
    EXPECT_EQ(get(smp_block(trap.bytes), notice::trap_number), 128U);
    issuers.push_back(get(smp_block(trap.bytes), notice::link_change_lid));
    put(trap.bytes, header::method, Method::TrapRepress);
    if (issuers.size() == 3) driver.send(id, trap);
  };
  id = driver
           .add({bench.emulator.default_port(), MadClass::LidRouted, 1, 1 << raw(Method::Trap), true,
                 repress_the_third})
           .value();
  bench.emulator.inject("down:port=left/3");
  while (bench.emulator.scheduler().run_next()) {
  }
  EXPECT_THAT(issuers, ::testing::ElementsAre(2, 2, 2));
  EXPECT_TRUE(changed());
}

TEST(IbAdministrator, PathQueriesHonourTheirComponents) {
  using namespace path_record;
  Bench bench;
  const std::uint64_t far_guid = raw(bench.emulator.subnet().port({NodeId{3}, PortNumber{1}}).guid);
  const Block ends = block_with(
      {{source_lid, 1}, {destination_prefix, default_subnet_prefix}, {destination_guid, far_guid}});
  const std::uint64_t by_ends = by_source_lid | by_destination_gid;
  EXPECT_EQ(bench.paths(0, {}), 5U * 5U);
  EXPECT_EQ(bench.paths(by_ends, ends), 2U);
  EXPECT_EQ(bench.paths(by_ends | by_path_count, block_with({{path_count, 1}}, ends)), 1U);
  EXPECT_EQ(bench.paths(by_ends | by_level, block_with({{level, 3}}, ends)), 0U);
  EXPECT_EQ(bench.paths(by_ends | by_p_key, block_with({{p_key, 0x8012}}, ends)), 0U);
  EXPECT_EQ(bench.paths(by_ends | by_rate | by_rate_selector, block_with({{rate, 16}}, ends)),
            0U);  // above 100 Gbit/s
  EXPECT_EQ(bench.paths(by_ends | by_rate | by_rate_selector, block_with({{rate, 12}}, ends)),
            2U);  // above 56
  const Reply one =
      bench.query(Method::Get, RecordType::Path, by_ends | by_mtu, block_with({{mtu, 3}}, ends));
  EXPECT_EQ(get(ConstBytes(one.bytes).subspan(sa::data_offset), mtu), 3U);
  EXPECT_EQ(status_of(bench.query(Method::Get, RecordType::Path, by_ends, {}).bytes), Status::InvalidGid);
}

TEST(IbAdministrator, APathIsReversibleOnlyIfTheWayBackArrives) {
  using namespace path_record;
  Bench bench;
  bench.emulator.subnet().device(NodeId{1}).forwarding[5] = no_route;
  const Block from_far = block_with({{source_lid, 5}});
  EXPECT_EQ(bench.paths(by_source_lid | by_reversible, from_far), 5U);
  EXPECT_EQ(bench.paths(by_source_lid | by_reversible, block_with({{reversible, 1}}, from_far)), 3U);
}

TEST(IbAdministrator, AGetNeedsExactlyOneRecord) {
  Bench bench;
  const auto status = [&](std::uint64_t components, unsigned lid) {
    return status_of(
        bench.query(Method::Get, RecordType::Node, components, block_with({{record::lid, lid}})).bytes);
  };
  EXPECT_EQ(status(1, 5), Status::Ok);
  EXPECT_EQ(status(1, 6), Status::NoRecords);
  EXPECT_EQ(status(0, 0), Status::TooManyRecords);
  EXPECT_EQ(status_of(bench.query(Method::Set, RecordType::MulticastMember, 0, {}).bytes),
            Status::BadAttribute);
}

/// A request that is sound enough to get past the first checks, with random damage.
std::vector<std::uint8_t> damaged_request(std::mt19937& random) {
  const std::array classes{MadClass::DirectedRoute, MadClass::LidRouted, MadClass::Administration,
                           MadClass::Performance, MadClass{0x31}};
  const std::array methods{Method::Get, Method::Set, Method::GetTable, Method::Trap, Method::GetResponse};
  Mad mad = make_smp(directed({1, 2}), Method::Get, Attribute::NodeInfo).mad;
  const Mad head = make_request(classes[random() % classes.size()], methods[random() % methods.size()],
                                random() % 0x39, random() % 6);
  std::copy_n(head.begin(), mad_header_bytes, mad.begin());
  put(mad, smp::hop_count, random() % 3);
  for (unsigned i = random() % 2 == 0 ? random() % 4 : random() % 200; i > 0; --i)
    mad[random() % mad.size()] = random();
  if (is_smp(mad)) put(mad, {8 * 64, 64}, 0);  // or a Set could lock everybody out with an M_Key
  std::vector<std::uint8_t> bytes(mad.begin(), mad.end());
  if (random() % 8 == 0) bytes.resize(random() % 700, 0xFF);
  return bytes;
}

int open_with_agent(const std::string& path) {
  const int socket = connect_to_emulator(path.c_str());
  Answer answer;
  EXPECT_EQ(call(socket, {.kind = FrameKind::Open}, {}, answer), 0);
  EXPECT_EQ(call_once(path.c_str(), {.kind = FrameKind::Register, .session = answer.header.session},
                      bytes_of(Registration{.whole_messages = 1}), answer),
            0);
  return socket;
}

void expect_alive(const std::string& path) {
  const int socket = open_with_agent(path);
  const Packet request = make_smp({}, Method::Get, Attribute::NodeDescription);
  Answer answer;
  EXPECT_EQ(call(socket, {.kind = FrameKind::Datagram, .timeout_ms = 60'000, .lid = request.peer},
                 request.mad, answer),
            0);
  EXPECT_THAT(answer.body, ::testing::HasSubstr("right"));
  ::close(socket);
}

TEST(IbServer, OutlivesMalformedPacketsAndFrames) {
  Emulator emulator(pair_of_switches(), {.attach = "right", .engine = "minhop"});
  const Server server(emulator);
  std::mt19937 random(1);
  const int deaf = open_with_agent(server.socket_path());  // it never reads
  for (int i = 0; i < 30'000; ++i) {
    const FrameHeader header{.kind = FrameKind::Datagram,
                             .timeout_ms = static_cast<std::uint32_t>(random() % 3),
                             .retries = 1,
                             .lid = static_cast<Lid>(random() % 7)};
    ASSERT_EQ(send_frame(deaf, header, damaged_request(random)), 0);
  }
  for (std::uint32_t i = 0; i < 300; ++i) {
    const int socket = open_with_agent(server.socket_path());
    FrameHeader header{.kind = static_cast<FrameKind>(i % 8),
                       .session = i,
                       .agent = i % 40,
                       .port = static_cast<std::uint8_t>(i % 11)};
    if (i % 5 == 0) header.version = i;
    if (i % 3 != 0) send_frame(socket, header, damaged_request(random));
    header.length = random();
    ::send(socket, &header, i % (sizeof header + 1), MSG_NOSIGNAL);  // and it dies halfway through a frame
    ::close(socket);
  }
  expect_alive(server.socket_path());
  ::close(deaf);
  EXPECT_INPUT_ERROR(send_fault(server.socket_path(), std::string(5000, 'x')), "at most 4096 bytes");
}

TEST(IbServer, FreesWhatAClientRegisteredWhenItGoes) {
  Emulator emulator(pair_of_switches(), {.no_manager = true});
  const Server server(emulator);
  const char* path = server.socket_path().c_str();
  const Registration manager{{1 << raw(Method::Get), 0}, raw(MadClass::DirectedRoute), 1};
  const auto register_on = [&](int socket) {
    Answer answer;
    call(socket, {.kind = FrameKind::Open}, {}, answer);
    return call_once(path, {.kind = FrameKind::Register, .session = answer.header.session}, bytes_of(manager),
                     answer);
  };
  const std::array sockets{connect_to_emulator(path), connect_to_emulator(path), connect_to_emulator(path)};
  EXPECT_EQ(register_on(sockets[0]), 0);
  EXPECT_EQ(register_on(sockets[1]), -EINVAL);
  ::close(sockets[0]);
  EXPECT_EQ(register_on(sockets[2]), 0);
  for (const int socket : {sockets[1], sockets[2]}) ::close(socket);
}

}  // namespace
}  // namespace weft::ib
