#include "wire/ib/rmpp.hpp"

#include <algorithm>

#include "wire/ib/records.hpp"

namespace weft::ib {
namespace {

constexpr std::size_t payload_offset = 36;  // the class header counts as payload, in every segment
constexpr std::size_t window_segments = 256;

/// The bytes that every segment repeats; zero for a class without RMPP.
std::size_t header_bytes_of(MadClass mad_class) {
  constexpr unsigned first_vendor_class = 0x30, last_vendor_class = 0x4F;
  if (raw(mad_class) >= first_vendor_class && raw(mad_class) <= last_vendor_class) return 40;
  return mad_class == MadClass::Administration ? sa::data_offset : 0;
}

}  // namespace

bool uses_rmpp(ConstBytes mad) {
  const std::size_t header_bytes = header_bytes_of(class_of(mad));
  return header_bytes != 0 && mad.size() >= header_bytes && get<bool>(mad, rmpp::active);
}

RmppSender::RmppSender(std::vector<std::uint8_t> message)
    : message_(std::move(message)), header_bytes_(header_bytes_of(class_of(message_))) {
  const std::size_t room = mad_bytes - header_bytes_;
  segment_count_ = std::max<std::size_t>(1, (message_.size() - header_bytes_ + room - 1) / room);
}

std::optional<Mad> RmppSender::next_segment() {
  if (sent_ >= std::min(window_end_, segment_count_)) return std::nullopt;
  const std::size_t room = mad_bytes - header_bytes_;
  const std::size_t start = header_bytes_ + sent_++ * room;
  Mad mad{};
  std::copy_n(message_.begin(), header_bytes_, mad.begin());
  std::copy_n(message_.begin() + start, std::min(room, message_.size() - start), mad.begin() + header_bytes_);

  const bool first = sent_ == 1, last = sent_ == segment_count_;
  const std::size_t padding = header_bytes_ + segment_count_ * room - message_.size();
  const std::size_t segments_counted = last ? 1 : segment_count_;
  put(mad, rmpp::version, 1);
  put(mad, rmpp::type, rmpp::Type::Data);
  put(mad, rmpp::first, first);
  put(mad, rmpp::last, last);
  put(mad, rmpp::segment, sent_);
  put(mad, rmpp::payload_length,
      first || last ? segments_counted * (mad_bytes - payload_offset) - padding : 0);
  return mad;
}

bool RmppSender::acknowledge(const Mad& ack) {
  const std::size_t segment = get(ack, rmpp::segment);
  if (segment <= acknowledged_ || segment > segment_count_) return false;
  acknowledged_ = segment;
  sent_ = std::max(sent_, segment);
  window_end_ = std::max<std::size_t>(window_end_, get(ack, rmpp::window_end));
  return true;
}

void RmppReceiver::append(const Mad& segment) {
  finished_ = get<bool>(segment, rmpp::last);
  const std::size_t header_bytes = header_bytes_of(class_of(segment));
  const std::size_t end = finished_ ? payload_offset + get(segment, rmpp::payload_length) : mad_bytes;
  message_.insert(message_.end(), segment.begin() + (received_ == 0 ? 0 : header_bytes),
                  segment.begin() + std::clamp(end, header_bytes, mad_bytes));
  ++received_;
}

std::optional<Mad> RmppReceiver::accept(const Mad& segment) {
  const std::size_t number = get(segment, rmpp::segment);
  if (number == 0 || number > window_end_ || message_.size() > max_message_bytes) return std::nullopt;
  // A repeat means that the sender waits: it is told where to go on.
  if (number <= received_) return make_rmpp_ack(segment, received_, window_end_);

  early_.emplace(number, segment);
  while (!finished_ && !early_.empty() && early_.begin()->first == received_ + 1) {
    append(early_.begin()->second);
    early_.erase(early_.begin());
  }
  if (!finished_ && received_ < window_end_) return std::nullopt;
  window_end_ = received_ + window_segments;
  return make_rmpp_ack(segment, received_, window_end_);
}

Mad make_rmpp_ack(const Mad& segment, std::size_t received, std::size_t window_end) {
  Mad ack{};
  std::copy_n(segment.begin(), header_bytes_of(class_of(segment)), ack.begin());
  put(ack, header::response, !get<bool>(segment, header::response));
  put(ack, rmpp::type, rmpp::Type::Ack);
  put(ack, rmpp::first, false);
  put(ack, rmpp::last, false);
  put(ack, rmpp::segment, received);
  put(ack, rmpp::window_end, window_end);
  return ack;
}

}  // namespace weft::ib
