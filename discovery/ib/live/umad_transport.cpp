#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>

#include <infiniband/umad.h>

#include "discovery/ib/live.hpp"
#include "support/error.hpp"
#include "wire/ib/records.hpp"

namespace weft::ib {
namespace {

class UmadTransport : public Transport {
 public:
  explicit UmadTransport(const LivePort& port) {
    umad_init();
    port_ =
        umad_open_port(port.adapter.empty() ? nullptr : port.adapter.c_str(), static_cast<int>(port.port));
    if (port_ < 0) {
      throw InputError(fmt::format("cannot open {}: {}",
                                   port.adapter.empty() ? "an InfiniBand port" : port.adapter,
                                   std::strerror(-port_)));
    }
  }
  UmadTransport(const UmadTransport&) = delete;
  UmadTransport& operator=(const UmadTransport&) = delete;
  ~UmadTransport() override { umad_close_port(port_); }

  void send(const Packet& request, std::chrono::milliseconds timeout) override {
    const Mad& mad = request.mad;
    if (method_of(mad) != Method::Get && method_of(mad) != Method::GetTable)
      throw InputError("a live fabric is only read");
    std::vector<std::uint8_t> buffer(umad_size() + mad_bytes);
    std::ranges::copy(mad, buffer.begin() + umad_size());
    umad_set_addr(buffer.data(), raw(request.peer), is_smp(mad) ? 0 : 1, request.level,
                  is_smp(mad) ? 0 : static_cast<int>(management_q_key));
    check(umad_send(port_, agent_for(mad), buffer.data(), mad_bytes, static_cast<int>(timeout.count()), 0));
  }

  Reply receive() override {
    std::vector<std::uint8_t> buffer;
    int length = mad_bytes;
    int result = -ENOSPC;
    while (result == -ENOSPC) {
      buffer.resize(umad_size() + length);
      result = umad_recv(port_, buffer.data(), &length, -1);
    }
    check(result);
    return {umad_status(buffer.data()) != 0,
            {buffer.begin() + umad_size(), buffer.begin() + umad_size() + length}};
  }

 private:
  static int check(int result) {
    if (result < 0) throw JobFailure(fmt::format("the InfiniBand port failed: {}", std::strerror(-result)));
    return result;
  }

  int agent_for(const Mad& mad) {
    const auto [entry, fresh] = agents_.try_emplace(class_of(mad));
    if (fresh) {
      entry->second = check(umad_register(port_, raw(class_of(mad)), get<int>(mad, header::class_version),
                                          class_of(mad) == MadClass::Administration ? 1 : 0, nullptr));
    }
    return entry->second;
  }

  int port_;
  std::map<MadClass, int> agents_;
};

}  // namespace

std::unique_ptr<Transport> open_live_transport(const LivePort& port) {
  return std::make_unique<UmadTransport>(port);
}

}  // namespace weft::ib
