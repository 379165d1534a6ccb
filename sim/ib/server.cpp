#include "sim/ib/server.hpp"

#include <cstring>
#include <thread>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>
#include <sys/stat.h>

#include "sim/ib/sessions.hpp"
#include "sim/ib/socket_path.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::ib {
namespace {

namespace asio = boost::asio;
using Local = asio::local::stream_protocol;
using Clock = std::chrono::steady_clock;
using Error = boost::system::error_code;

constexpr std::size_t read_bytes = 16384;
/// A program that does not read loses the packets beyond this, as when a receive queue is full.
constexpr std::size_t max_backlog_bytes = std::size_t{32} << 20;

}  // namespace

struct Connection {
  Local::socket socket;
  SessionId session{};
  std::vector<std::uint8_t> input;
  std::size_t received = 0;
  std::vector<std::uint8_t> output;
  std::size_t written = 0;
  bool flush_due = false;  // or waiting for room
  bool snapshot_due = false;
};
using ConnectionPointer = std::shared_ptr<Connection>;

class Server::Loop {
 public:
  Loop(Emulator& emulator, const std::string& socket_path)
      : scheduler_(emulator.scheduler()), sessions_(emulator), place_(socket_path) {
    try {
      acceptor_.open();
      ::fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
      place_.bind_with([this](const std::string& path) { acceptor_.bind(path); });
      if (::chmod(place_.path().c_str(), S_IRUSR | S_IWUSR) != 0)
        throw InputError(place_.path(), std::strerror(errno));
      acceptor_.listen();
    } catch (const boost::system::system_error& error) {
      throw InputError(place_.path(), "cannot listen here: " + error.code().message());
    }
    accept();
    catch_up();
    thread_ = std::thread([this] { run(); });
  }

  ~Loop() {
    context_.stop();
    thread_.join();
  }

  const std::string& path() const { return place_.path(); }

 private:
  void run() {
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception& error) {
        warn(fmt::format("the InfiniBand emulator dropped a request: {}", error.what()));
      }
    }
  }

  void accept() {
    acceptor_.async_accept([this](Error error, Local::socket socket) {
      if (error) {  // such as too many open files
        accept_pause_.expires_after(std::chrono::milliseconds(50));
        return accept_pause_.async_wait([this](Error) { accept(); });
      }
      accept();
      socket.non_blocking(true);
      const auto connection = std::make_shared<Connection>(Connection{std::move(socket)});
      connection->session = sessions_.connect(
          [this, connection](FrameHeader header, ConstBytes body) { queue(connection, header, body); });
      read(connection);
    });
  }

  void read(const ConnectionPointer& connection) {
    connection->input.resize(connection->received + read_bytes);
    const auto room = asio::buffer(connection->input.data() + connection->received, read_bytes);
    connection->socket.async_read_some(room, [this, connection](Error error, std::size_t count) {
      connection->received += count;
      run_until(elapsed());
      const bool sound = !error && handle_frames(*connection);
      if (!sound) {
        sessions_.disconnect(connection->session);
        connection->socket.close(error);
      }
      catch_up();
      if (sound) read(connection);
    });
  }

  /// Returns false if the other end does not speak the protocol.
  bool handle_frames(Connection& connection) try {
    const auto used = sessions_.receive(connection.session, {connection.input.data(), connection.received});
    if (!used) return false;
    connection.input.erase(connection.input.begin(), connection.input.begin() + *used);
    connection.received -= *used;
    return true;
  } catch (const std::exception& error) {
    warn(fmt::format("the InfiniBand emulator dropped a client: {}", error.what()));
    return false;
  }

  void queue(const ConnectionPointer& connection, FrameHeader header, ConstBytes body) {
    std::vector<std::uint8_t>& output = connection->output;
    if (output.size() - connection->written > max_backlog_bytes) return;
    header.length = body.size();
    connection->snapshot_due |= header.kind == FrameKind::Open && header.error == 0;
    for (const ConstBytes part : {bytes_of(header), body})
      output.insert(output.end(), part.begin(), part.end());
    output.resize(output.size() + header.padded_length() - body.size());
    if (!std::exchange(connection->flush_due, true)) to_flush_.push_back(connection);
  }

  /// If this fails, the answer goes without the snapshot, and all the program's packets come to the emulator.
  void pass_snapshot(Connection& connection) {
    const ConstBytes unsent = ConstBytes(connection.output).subspan(connection.written);
    connection.written += std::max(
        send_with_descriptor(connection.socket.native_handle(), unsent, sessions_.snapshot().descriptor()),
        0L);
  }

  void flush(const ConnectionPointer& connection) {
    if (std::exchange(connection->snapshot_due, false)) pass_snapshot(*connection);
    Error error;
    while (!error && connection->written < connection->output.size()) {
      connection->written +=
          connection->socket.write_some(asio::buffer(connection->output) + connection->written, error);
    }
    connection->flush_due = error == asio::error::would_block;
    if (!connection->flush_due) {
      connection->output.clear();
      connection->written = 0;
      return;
    }
    if (connection->written > connection->output.size() / 2) {
      connection->output.erase(connection->output.begin(),
                               connection->output.begin() + std::exchange(connection->written, 0));
    }
    connection->socket.async_wait(Local::socket::wait_write,
                                  [this, connection](Error) { flush(connection); });
  }

  Scheduler::Time elapsed() const {
    return std::chrono::duration_cast<Scheduler::Time>(Clock::now() - start_);
  }

  /// An event that fails must not keep the others from running, or a client from being read again.
  void run_until(Scheduler::Time now) {
    for (;;) {
      try {
        return scheduler_.run_until(now);
      } catch (const std::exception& error) {
        warn(fmt::format("the InfiniBand emulator dropped a packet: {}", error.what()));
      }
    }
  }

  /// Runs what is due, sends what that gave, and sets the alarm for the next event.
  void catch_up() {
    run_until(scheduler_.now());
    sessions_.snapshot().refresh();
    for (const ConnectionPointer& connection : to_flush_) flush(connection);
    to_flush_.clear();
    const auto due = scheduler_.next_due();
    if (!due || (alarm_time_ && *alarm_time_ <= *due)) return;
    alarm_time_ = due;
    alarm_.expires_at(start_ + *due);
    alarm_.async_wait([this](Error error) {
      if (error) return;
      alarm_time_.reset();
      run_until(elapsed());
      catch_up();
    });
  }

  Scheduler& scheduler_;
  Clock::time_point start_ = Clock::now() - scheduler_.now();
  asio::io_context context_{1};
  Sessions sessions_;
  SocketPath place_;
  Local::acceptor acceptor_{context_};
  asio::steady_timer accept_pause_{context_};
  asio::steady_timer alarm_{context_};
  std::optional<Scheduler::Time> alarm_time_;
  std::vector<ConnectionPointer> to_flush_;
  std::thread thread_;
};

Server::Server(Emulator& emulator, const std::string& socket_path)
    : loop_(std::make_unique<Loop>(emulator, socket_path)) {}
Server::~Server() = default;
const std::string& Server::socket_path() const { return loop_->path(); }

}  // namespace weft::ib
