// The reliable multi-packet protocol (RMPP), which carries a long table as acknowledged 256-byte segments.
// These classes hold the state of one transfer; their owner sends the packets and keeps the time.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "wire/ib/mad.hpp"

namespace weft::ib {

namespace rmpp {
constexpr Field version{192, 8}, type{200, 8}, last{213, 1}, first{214, 1}, active{215, 1}, segment{224, 32},
    payload_length{256, 32}, window_end{256, 32};
enum class Type : std::uint8_t { Data = 1, Ack, Stop, Abort };
}  // namespace rmpp

/// The most that one message may hold, headers included.
constexpr std::size_t max_message_bytes = std::size_t{128} << 20;

/// Whether this message, or segment of one, is of a class that has RMPP and uses it.
bool uses_rmpp(ConstBytes mad);

class RmppSender {
 public:
  /// `message`, for which `uses_rmpp` holds, is the headers of one packet followed by all the data.
  explicit RmppSender(std::vector<std::uint8_t> message);

  /// The next segment that the receiver has room for.
  std::optional<Mad> next_segment();
  /// Returns whether the acknowledgement was news.
  bool acknowledge(const Mad& ack);
  /// Goes back to the first segment that is not acknowledged.
  void rewind() { sent_ = acknowledged_; }
  bool finished() const { return acknowledged_ == segment_count_; }

 private:
  std::vector<std::uint8_t> message_;
  std::size_t header_bytes_;
  std::size_t segment_count_;
  std::size_t sent_ = 0;
  std::size_t acknowledged_ = 0;
  std::size_t window_end_ = 1;
};

class RmppReceiver {
 public:
  /// Takes a data segment, in any order, and returns the acknowledgement to send if one is due.
  std::optional<Mad> accept(const Mad& segment);
  bool finished() const { return finished_; }
  std::vector<std::uint8_t> take_message() { return std::move(message_); }

 private:
  void append(const Mad& segment);

  std::vector<std::uint8_t> message_;
  std::map<std::size_t, Mad> early_;
  std::size_t received_ = 0;
  std::size_t window_end_ = 1;
  bool finished_ = false;
};

/// Acknowledges every segment up to `received` of the transfer that `segment` belongs to.
Mad make_rmpp_ack(const Mad& segment, std::size_t received, std::size_t window_end);

}  // namespace weft::ib
