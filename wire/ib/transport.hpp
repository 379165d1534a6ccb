#pragma once

#include <chrono>
#include <vector>

#include "wire/ib/mad.hpp"

namespace weft::ib {

struct Reply {
  bool timed_out = false;
  /// A packet, or a whole table of several. After a time-out, the header of the request.
  std::vector<std::uint8_t> bytes;
};

/// One port's access to a fabric, real or emulated. It is all that discovery sees.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Sends once. The sender picks `header::request_number`, which the reply carries too.
  virtual void send(const Packet& request, std::chrono::milliseconds timeout) = 0;

  /// Waits for the next reply or time-out. Every `send` gives exactly one; at least one must be outstanding.
  virtual Reply receive() = 0;
};

}  // namespace weft::ib
