#include "topologies/formats/net_file.hpp"

#include "support/log.hpp"
#include "topologies/builder.hpp"
#include "topologies/formats/capture.hpp"

namespace weft::formats {
namespace {

/// Whether the text is `key=NUMBER`, perhaps with a comment.
bool take_mask(Scanner line, std::string_view key, std::uint64_t& mask) {
  if (!line.take(key) || !line.take("=")) return false;
  const auto number = line.take_number(Scanner(line).take("0x") ? 16 : 10);
  if (!number || !(line.rest().empty() || line.take("#"))) return false;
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
    warn(fmt::format("{}: the ibsim command '{}' is not run", lines.place(), line.rest()));
    return true;
  }
  for (const auto& [key, mask] :
       {std::pair{"width", &widths_}, {"speed", &speeds_}, {"extspeed", &extended_speeds_}}) {
    if (take_mask(line, key, *mask)) return true;
    if (Scanner value = line; value.take(key) && value.take("=")) value.fail_expecting("a bit mask");
  }
  return false;
}

Guid NetFileSettings::take_guid(bool is_switch, unsigned port_count, std::size_t number) {
  std::optional<Guid>& next = next_guids_.at(is_switch ? 1 : 0);

  if (!next) return generators::made_up_guid(is_switch, number);
  const Guid guid = *next;
  next = Guid{raw(guid) + (is_switch ? 1 : port_count + 1)};
  return guid;
}

LinkRate NetFileSettings::rate_in(Scanner line, bool in_comment, const LineReader& lines) const {
  std::uint64_t widths = widths_;
  std::uint64_t speeds = speeds_;
  std::uint64_t extended = extended_speeds_;
  std::optional<LinkRate> printed;
  for (std::string_view word = line.take_word(); !word.empty(); word = line.take_word()) {
    const std::size_t hash = in_comment ? std::string_view::npos : word.find('#');
    const std::string_view setting = word.substr(0, hash);
    if (const auto rate = parse_link_rate(setting)) {
      printed = printed.value_or(*rate);
    } else if (!take_mask(Scanner(setting), "w", widths) && !take_mask(Scanner(setting), "s", speeds) &&
               !take_mask(Scanner(setting), "e", extended) && !in_comment && !setting.empty()) {
      lines.fail(fmt::format("expected a rate, a bit mask such as w=3, or '#' at '{:.40}'", word));
    }
    in_comment |= hash != std::string_view::npos;
  }
  return printed.value_or(LinkRate{width_in_mask(widths), speed_in_mask(speeds | extended << 8)});
}

}  // namespace weft::formats
