// What programs send to the InfiniBand emulator: socket frames and their calls, node names, fault commands,
// and management packets (subnet management, administrator, performance, traps and RMPP segments).
// The input is a byte of options and then steps, which three clients take in turns.
#include <array>
#include <cstring>

#include <unistd.h>

#include "sim/ib/sessions.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/targets/packets.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::fuzz {
namespace {

using namespace ib;

constexpr std::uint32_t vendor_class = 0x31;

class Clients {
 public:
  explicit Clients(Emulator& emulator) : emulator_(emulator), sessions_(emulator) {
    for (std::size_t client = 0; client < ids_.size(); ++client) connect(client);
  }

  void step(std::string_view& bytes) {
    const unsigned code = take_number(bytes);
    const std::size_t client = code / 8 % ids_.size();
    switch (code % 8) {
      case 0:
        return send_stream(client, take_bytes(bytes, take_number(bytes, 2)));
      case 1: {
        const FrameHeader header{.kind = static_cast<FrameKind>(take_number(bytes) % 8),
                                 .session = take_number(bytes),
                                 .agent = take_number(bytes),
                                 .port = static_cast<std::uint8_t>(take_number(bytes))};
        return send_call(client, header, text_bytes(take_bytes(bytes, take_number(bytes))));
      }
      case 2:
        return send_call(client, {.kind = FrameKind::Fault}, text_bytes(take_until(bytes, '\n')));
      case 3:
        return wait(std::chrono::milliseconds(take_number(bytes)));
      case 4:
        sessions_.disconnect(ids_[client]);
        return connect(client);
      default:
        return send_packet(client, bytes);
    }
  }

 private:
  /// Agent 0 only asks. Agents 1 and 2 serve a vendor's class, in whole messages and in segments.
  void connect(std::size_t client) {
    constexpr std::array<std::string_view, 3> nodes{"near", "far", "c"};
    ids_[client] = sessions_.connect([this, client](const FrameHeader& header, ConstBytes body) {
      if (header.kind == FrameKind::Open && header.error == 0)
        std::memcpy(&places_[client], body.data(), sizeof places_[client]);
      if (header.kind == FrameKind::Datagram) last_packet_.assign(body.begin(), body.end());
      answers_ += header.kind == FrameKind::Datagram ? 0 : 1;
    });
    send_call(client, {.kind = FrameKind::Open}, text_bytes(nodes[client]));
    for (const Registration& agent : {Registration{{}, 0, 1, 1}, Registration{{0xFE, 0}, vendor_class, 1, 1},
                                      Registration{{0xFE, 0}, vendor_class, 2, 0}}) {
      send_call(client, {.kind = FrameKind::Register, .session = raw(ids_[client])}, bytes_of(agent));
    }
  }

  void send_call(std::size_t client, const FrameHeader& header, ConstBytes body) {
    const std::size_t before = answers_;
    sessions_.handle(ids_[client], header, body);
    require(header.kind == FrameKind::Datagram || answers_ == before + 1, "a call gets one answer");
  }

  void send_stream(std::size_t client, std::string_view stream) {
    require(sessions_.receive(ids_[client], text_bytes(stream)).value_or(0) <= stream.size(),
            "frames end within the stream");
  }

  /// A sound request, with some bytes changed and perhaps another length.
  void send_packet(std::size_t client, std::string_view& bytes) {
    constexpr std::array classes{MadClass::DirectedRoute, MadClass::LidRouted, MadClass::Administration,
                                 MadClass::Performance, MadClass{vendor_class}};
    const unsigned way = take_number(bytes);
    FrameHeader header{.kind = FrameKind::Datagram,
                       .agent = way % 4,
                       .timeout_ms = way / 4 % 4 * 20,
                       .retries = way / 16 % 4,
                       .lid = static_cast<Lid>(static_cast<std::int8_t>(take_number(bytes)))};
    Mad mad = make_request(classes[take_number(bytes) % classes.size()], Method::Get, 0);
    put(mad, header::method, take_number(bytes));
    put(mad, header::attribute, take_number(bytes));
    if (class_of(mad) == MadClass::DirectedRoute) {
      for (const ib::Field end : {smp::source_lid, smp::destination_lid}) put(mad, end, permissive_lid);
    }
    for (unsigned count = take_number(bytes) % 32; count > 0; --count) {
      const unsigned offset = take_number(bytes);
      mad[offset] = take_number(bytes);
    }
    std::vector<std::uint8_t> message(mad.begin(), mad.end());
    if (way >= 128) message.resize(take_number(bytes, 2));
    sessions_.snapshot().refresh();
    auto shortcut = message.size() == mad_bytes ? snapshot_.answer(places_[client], mad) : std::nullopt;
    last_packet_.clear();
    sessions_.handle(ids_[client], header, message);
    wait({});
    if (!shortcut || last_packet_.empty()) return;
    put(*shortcut, header::agent, get(last_packet_, header::agent));
    require(std::ranges::equal(*shortcut, last_packet_), "the snapshot answers as the emulator does");
  }

  /// Flapping links keep the emulator busy for as long as its clock runs.
  void wait(Scheduler::Time time) {
    Scheduler& scheduler = emulator_.scheduler();
    const Scheduler::Time end = std::min<Scheduler::Time>(scheduler.now() + time, std::chrono::seconds(1));
    while (scheduler.next_due().value_or(Scheduler::Time::max()) <= end) scheduler.run_next();
    scheduler.run_until(end);
  }

  Emulator& emulator_;
  std::size_t answers_ = 0;
  Sessions sessions_;
  Snapshot snapshot_{::dup(sessions_.snapshot().descriptor())};
  std::array<SessionId, 3> ids_{};
  std::array<Snapshot::Place, 3> places_{};
  std::vector<std::uint8_t> last_packet_;
};

}  // namespace

void fuzz_ib_requests(std::string_view bytes) {
  static const Fabric fabric = triangle_fabric();
  const unsigned options = take_number(bytes);
  Emulator emulator(fabric, {.no_manager = options % 4 == 1,
                             .keep_lids = (options & 4) != 0,
                             .manager_at = std::array{"", "b", "far", "far/2"}[options / 8 % 4],
                             .engine = options < 192 ? "minhop" : std::string(default_engine),
                             .lanes = (options & 32) != 0 ? 15U : 8U});
  {
    Clients clients(emulator);
    for (unsigned steps = 0; steps < 48 && !bytes.empty(); ++steps) clients.step(bytes);
  }
  emulator.inject("repair");
  for (unsigned events = 0; emulator.scheduler().run_next(); ++events)
    require(events < 1'000'000, "the emulator comes to rest once its clients are gone");
}

}  // namespace weft::fuzz
