#include "support/spec.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <strings.h>

#include "support/error.hpp"
#include "support/spelling.hpp"

namespace weft {
namespace {

std::vector<std::string> split(std::string_view text, const char* delimiters) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(delimiters));
  return parts;
}

std::string without_blanks(std::string_view text) {
  return boost::trim_copy_if(std::string(text), boost::is_any_of(" \t"));
}

template <class Number>
std::optional<Number> parse(std::string_view text) {
  Number value{};
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), value);
  if (fault != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace

Spec::Spec(std::string_view text)
    : Spec(std::string(text.substr(0, text.find(':'))),
           text.find(':') == std::string_view::npos ? "" : text.substr(text.find(':') + 1)) {}

Spec::Spec(std::string name, std::string_view settings) : name_(std::move(name)), settings_(settings) {
  if (settings.empty()) return;
  for (const std::string_view setting : split(settings, ",")) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) fail(fmt::format("'{}' is not of the form key=value", setting));
    const std::string key = without_blanks(setting.substr(0, equals));
    if (!values_.emplace(key, without_blanks(setting.substr(equals + 1))).second) {
      fail(fmt::format("'{}' is given twice", key));
    }
  }
}

void Spec::allow_only(std::string_view keys) const {
  const std::vector<std::string> allowed = split(without_blanks(keys), " ");
  for (const auto& [key, value] : values_) {
    if (std::ranges::find(allowed, key) == allowed.end()) {
      fail(fmt::format("unknown key '{}'; {}", key, suggest(key, {allowed.begin(), allowed.end()})));
    }
  }
}

std::optional<std::string> Spec::text(std::string_view key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

unsigned Spec::count(std::string_view key, std::optional<unsigned> fallback, unsigned least,
                     unsigned most) const {
  const auto given = text(key);
  const auto value = given ? parse<unsigned>(*given) : fallback;
  if (!value || *value < least || *value > most) {
    refuse(key, fmt::format("a whole number from {} to {}", least, most));
  }
  return *value;
}

double Spec::real(std::string_view key, double fallback, double least, double most) const {
  const auto given = text(key);
  const bool in_percent = given && most == 1 && given->ends_with('%');
  auto value = given ? parse<double>(given->substr(0, given->size() - (in_percent ? 1 : 0))) : fallback;
  if (value && in_percent) *value /= 100;
  if (value && *value >= least && *value <= most) return *value;
  refuse(key, fmt::format("a number from {} to {}", least, most));
}

std::size_t Spec::part_of(std::string_view key, std::size_t total) const {
  const std::string given = text(key).value_or("0");
  if (given.ends_with('%')) {
    const auto percent = parse<double>(given.substr(0, given.size() - 1));
    constexpr double rounding_slack = 1e-9;
    if (percent && *percent >= 0 && *percent <= 100) {
      return static_cast<std::size_t>(*percent * static_cast<double>(total) / 100 + rounding_slack);
    }
  } else if (const auto number = parse<std::size_t>(given); number && *number <= total) {
    return *number;
  }
  refuse(key, fmt::format("a whole number from 0 to {}, or a share such as 2.5%", total));
}

std::uint64_t Spec::seed(std::string_view key, std::uint64_t fallback) const {
  const auto given = text(key);
  const auto value = given ? parse<std::uint64_t>(*given) : fallback;
  if (!value) refuse(key, "a whole number");
  return *value;
}

bool Spec::flag(std::string_view key) const {
  const std::string given = text(key).value_or("no");
  for (const auto& [yes, no] : {std::pair("yes", "no"), {"true", "false"}, {"on", "off"}, {"1", "0"}}) {
    if (::strcasecmp(given.c_str(), yes) == 0) return true;
    if (::strcasecmp(given.c_str(), no) == 0) return false;
  }
  refuse(key, "yes or no");
}

std::vector<unsigned> Spec::sizes(std::string_view key) const {
  constexpr std::size_t max_dimensions = 16;
  std::vector<unsigned> result;
  for (const std::string& part : split(text(key).value_or(""), "xX")) {
    result.push_back(parse<unsigned>(part).value_or(0));
    if (result.back() == 0 || result.size() > max_dimensions) {
      refuse(key, fmt::format("up to {} sizes above 0, such as 6x6x4", max_dimensions));
    }
  }
  return result;
}

void Spec::fail(std::string_view message) const { throw InputError(name_, message); }

void Spec::refuse(std::string_view key, std::string_view expected) const {
  const auto given = text(key);
  fail(given ? fmt::format("{} is '{}', but must be {}", key, *given, expected)
             : fmt::format("{} must be given, as {}", key, expected));
}

}  // namespace weft
