// What the preload library reads from its socket: answers to calls, descriptions of adapters, and packets.
// The input is a byte that picks libibumad's calls, and then frames. Each is a length, a count of changed
// bytes, and their offsets and values; so most are nearly sound.
#include <cstdlib>
#include <future>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/write.hpp>
#include <infiniband/umad.h>
#include <sys/ioctl.h>

#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/targets/packets.hpp"
#include "tests/helpers/paths.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::fuzz {
namespace {

using Local = boost::asio::local::stream_protocol;

std::string frames_from(std::string_view bytes) {
  std::string stream;
  for (unsigned frames = 0; frames < 8 && !bytes.empty(); ++frames) {
    const ib::FrameHeader header{.length = take_number(bytes, 2) % 4096};
    std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
    frame.resize(sizeof header + header.padded_length());
    for (unsigned count = take_number(bytes); count > 0 && !bytes.empty(); --count) {
      const std::size_t offset = take_number(bytes, 2) % frame.size();
      frame[offset] = static_cast<char>(take_number(bytes));
    }
    stream += frame;
  }
  return stream;
}

/// Stands in for the emulator: it sends the first client a given stream.
class CannedServer {
 public:
  CannedServer() { ::setenv(ib::socket_variable, folder_.path("socket").c_str(), 1); }

  std::future<Local::socket> send(std::string stream) {
    return std::async(std::launch::async, [this, stream = std::move(stream)] {
      Local::socket client = acceptor_.accept();
      boost::system::error_code gone;
      boost::asio::write(client, boost::asio::buffer(stream), gone);
      client.shutdown(Local::socket::shutdown_send, gone);
      return client;
    });
  }

 private:
  test::ScratchFolder folder_;
  boost::asio::io_context context_;
  Local::acceptor acceptor_{context_, Local::endpoint(folder_.path("socket"))};
};

/// At the end of the stream the library would pause.
bool has_unread_bytes(Local::socket& server) {
  int waiting = 0;
  return ::ioctl(server.native_handle(), TIOCOUTQ, &waiting) == 0 && waiting > 0;
}

/// As programs do, it asks again with a larger buffer for a message that does not fit.
void receive_packets(int port, Local::socket server) {
  for (int room = ib::mad_bytes, result = 0;
       result == -ENOSPC || (result >= 0 && has_unread_bytes(server));) {
    std::vector<std::uint64_t> buffer((umad_size() + room + 7) / 8);
    int length = room;
    result = umad_recv(port, buffer.data(), &length, 0);
    require(result < 0 || (length >= 0 && length <= room), "a packet fits its buffer");
    require(result != -ENOSPC || length > room, "a refusal says what room is needed");
    room = result == -ENOSPC ? length : static_cast<int>(ib::mad_bytes);
  }
}

void describe_adapter(unsigned way) {
  if (umad_ca_t adapter; way % 4 == 0 && umad_get_ca(nullptr, &adapter) == 0) umad_release_ca(&adapter);
  if (umad_port_t port; way % 4 == 1 && umad_get_port(nullptr, static_cast<int>(way / 4), &port) == 0)
    umad_release_port(&port);
  if (std::array<__be64, 4> guids{}; way % 4 == 2) umad_get_ca_portguids(nullptr, guids.data(), guids.size());
}

}  // namespace

void fuzz_ib_client(std::string_view bytes) {
  static CannedServer server;
  const unsigned way = take_number(bytes);
  std::future<Local::socket> served = server.send(frames_from(bytes));
  if (way % 4 != 3) return describe_adapter(way);
  if (const int port = umad_open_port(nullptr, 0); port >= 0) {
    receive_packets(port, served.get());
    umad_close_port(port);
  }
}

}  // namespace weft::fuzz
