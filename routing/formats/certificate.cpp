#include "routing/formats/certificate.hpp"

#include <bitset>

#include "support/error.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {
namespace {

constexpr std::string_view signature = "weft-certificate";
constexpr unsigned version = 1;

ChannelId read_channel(Scanner& fields, const LineReader& lines, const Fabric& fabric) {
  const Guid guid = fields.guid();
  const PortNumber port = fields.port();
  const auto node = fabric.find_node(guid);
  const SwitchId at = node ? fabric.graph().switch_of(*node) : no_switch;
  const ChannelId channel = at == no_switch ? no_channel : fabric.graph().channel_at(at, port);
  if (channel == no_channel) {
    lines.fail(
        fmt::format("the fabric has no switch cable at {} port {}; is the certificate for another fabric?",
                    to_string(guid), port));
  }
  return channel;
}

}  // namespace

std::string write_certificate(const Fabric& fabric, const ChannelOrder& order) {
  std::string text = fmt::format("{} {}\n", signature, version);
  std::optional<VirtualLane> lane;
  for (const ChannelLane entry : order) {
    if (lane != entry.lane) text += fmt::format("lane {}\n", raw(entry.lane));
    lane = entry.lane;
    const Channel& channel = fabric.graph().channels()[entry.channel];
    text += fmt::format("{} {}\n", to_string(fabric.node(channel.from).guid), channel.port);
  }
  return text + fmt::format("end {}\n", order.size());
}

ChannelOrder read_certificate(const std::string& path, const Fabric& fabric) {
  ChannelOrder order;
  IdVector<ChannelId, std::bitset<service_levels>> listed(fabric.graph().channels().size());
  std::optional<VirtualLane> lane;
  bool begun = false;
  bool ended = false;
  LineReader lines(path);
  while (const auto line = lines.next()) {
    Scanner fields(line->substr(0, line->find('#')), &lines);
    if (fields.rest().empty()) continue;
    if (ended) fields.fail_expecting("nothing after 'end'");
    if (!std::exchange(begun, true)) {
      fields.expect(signature);
      if (const auto found = fields.number("a version", UINT32_MAX); found != version)
        lines.fail(fmt::format("certificate version {}; this Weft reads version {}", found, version));
    } else if (fields.take("lane")) {
      lane = static_cast<VirtualLane>(fields.number("a lane", max_lanes - 1));
    } else if (fields.take("end")) {
      if (const auto count = fields.number("a count", UINT32_MAX); count != order.size())
        lines.fail(fmt::format("the certificate should list {} channels, but has {}", count, order.size()));
      ended = true;
    } else {
      if (!lane) fields.fail_expecting("'lane'");
      order.push_back({read_channel(fields, lines, fabric), lane.value()});
      auto seen = listed[order.back().channel][raw(order.back().lane)];
      if (seen) lines.fail(fmt::format("'{}' is listed twice on this lane", trimmed(*line)));
      seen = true;
    }
    if (!fields.rest().empty()) fields.fail_expecting("the end of the line");
  }
  if (!ended) throw InputError(path, "has no 'end' line; is the file cut off?");
  return order;
}

}  // namespace weft::dumps
