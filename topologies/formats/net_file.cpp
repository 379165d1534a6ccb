#include "topologies/formats/net_file.hpp"

#include "support/log.hpp"
#include "topologies/builder.hpp"
#include "topologies/formats/capture.hpp"

namespace weft {
namespace {

bool take_mask(Scanner line, std::string_view key, std::uint64_t& mask, const LineReader& lines) {
  if (!line.take(key) || !line.take("=")) return false;
  const std::string_view value = line.rest().substr(0, line.rest().find('#'));
  Scanner digits(value);
  const auto number = digits.take_number(Scanner(value).take("0x") ? 16 : 10);
  if (!number || !digits.rest().empty())
    lines.fail(fmt::format("{} takes a bit mask, as for ibsim, not '{:.40}'", key, value));
  mask = *number;
  return true;
}

}  // namespace

std::optional<std::string> included_path(Scanner line, const std::string& holder) {
  if (!line.take("include")) return std::nullopt;
  if (Scanner after = line; !line.take("\"")) {
    if (after.take_word().find('.') != std::string_view::npos && after.rest().empty())
      line.fail_expecting("a name in quotes");
    return std::nullopt;
  }
  const std::string name(line.until("\""));
  return name.starts_with('/') ? name : holder.substr(0, holder.rfind('/') + 1) + name;
}

bool NetFileSettings::read(Scanner line, const LineReader& lines) {
  if (Scanner(line).take("@[") || Scanner(line).take("module=") || Scanner(line).take("switchguid+") ||
      Scanner(line).take("caguid+")) {
    lines.fail(
        "ibsim's modules, aliases and relative GUIDs are not read; run ibnetdiscover on ibsim and use its "
        "output");
  }
  if (Scanner(line).take_word() == "do") {
    warn(fmt::format("{}:{}: the ibsim command '{}' is not run", lines.file_name(), lines.line_number(),
                     line.rest()));
    return true;
  }
  return take_mask(line, "width", widths_, lines) || take_mask(line, "speed", speeds_, lines) ||
         take_mask(line, "extspeed", extended_speeds_, lines);
}

Guid NetFileSettings::take_guid(bool is_switch, unsigned port_count, std::size_t number) {
  std::optional<Guid>& next = next_guids_.at(is_switch ? 1 : 0);

  if (!next) return made_up_guid(is_switch, number);
  const Guid guid = *next;
  next = Guid{raw(guid) + (is_switch ? 1 : port_count + 1)};
  return guid;
}

LinkRate NetFileSettings::rate_in(Scanner line, bool in_comment, const LineReader& lines) const {
  std::uint64_t widths = widths_;
  std::uint64_t speeds = speeds_;
  std::uint64_t extended = extended_speeds_;
  for (std::string_view word = line.take_word(); !word.empty(); word = line.take_word()) {
    if (const auto rate = parse_link_rate(word)) return *rate;
    in_comment |= word.starts_with('#');
    if (take_mask(Scanner(word), "w", widths, lines) || take_mask(Scanner(word), "s", speeds, lines) ||
        take_mask(Scanner(word), "e", extended, lines) || in_comment)
      continue;
    lines.fail(fmt::format("expected a rate, w=, s=, e= or '#' at '{:.40}'", word));
  }
  return {width_in_mask(widths), speed_in_mask(speeds | extended << 8)};
}

}  // namespace weft
