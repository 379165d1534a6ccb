#include <algorithm>

#include <boost/algorithm/string.hpp>
#include <re2/re2.h>

#include "planning/floor.hpp"
#include "support/error.hpp"

namespace weft::plan {
namespace {

/// A name's last number, and what comes before it.
struct NumberedName {
  std::string stem;
  unsigned number = 0;
};

std::optional<NumberedName> split_at_number(const std::string& name) {
  static const RE2 form(R"((.*?)[ _./-]*0*(\d{1,5}))");
  NumberedName found;
  if (!RE2::FullMatch(boost::to_lower_copy(name), form, &found.stem, &found.number)) return std::nullopt;
  return found;
}

/// By their own numbers or letters if they differ in nothing else, or else in order.
std::map<std::string, unsigned> rows_of(const std::set<std::string>& stems) {
  std::map<std::string, unsigned> in_order;
  std::map<std::string, unsigned> by_number;
  std::set<std::string> rests;
  for (const std::string& stem : stems) {
    static const RE2 word_after(R"((\d)[ _./-]*[a-z]+$)");  // as in "row3-rack"
    std::string row = stem;
    RE2::Replace(&row, word_after, "\\1");
    in_order.emplace(stem, in_order.size());
    if (const auto parts = split_at_number(row)) {
      by_number[stem] = parts->number;
      rests.insert(parts->stem);
    } else if (row.size() == 1 && row[0] >= 'a' && row[0] <= 'z') {
      by_number[stem] = row[0] - 'a' + 1;
      rests.emplace("letter");
    }
  }
  std::set<unsigned> numbers;
  for (const auto& entry : by_number) numbers.insert(entry.second);
  return numbers.size() == stems.size() && rests.size() == 1 ? by_number : in_order;
}

}  // namespace

std::vector<Rack> racks_named(const std::vector<std::string>& names, const std::vector<Rack>& given,
                              const RackLayout& layout) {
  std::vector<Rack> racks;
  std::set<std::string> stems;
  std::vector<std::optional<NumberedName>> parts;
  for (const std::string& name : names) {
    if (parts.emplace_back(split_at_number(name))) stems.insert(parts.back()->stem);
  }
  const bool numbered = std::ranges::all_of(parts, [](const auto& one) { return one.has_value(); });
  const std::map<std::string, unsigned> rows = rows_of(stems);
  const auto is_zero = [](const auto& one) { return one && one->number == 0; };
  const unsigned column_shift = std::ranges::any_of(parts, is_zero) ? 1 : 0;
  const unsigned row_shift =
      std::ranges::any_of(rows, [](const auto& row) { return row.second == 0; }) ? 1 : 0;
  std::set<std::pair<unsigned, unsigned>> taken;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const unsigned number = numbered ? parts[i]->number + column_shift : i + 1;
    Rack rack{names[i], (number - 1) / layout.racks_per_row + 1, (number - 1) % layout.racks_per_row + 1};
    const bool names_row = numbered && (stems.size() > 1 || split_at_number(parts[i]->stem));
    if (names_row) rack = {names[i], rows.at(parts[i]->stem) + row_shift, number};
    if (!given.empty()) {
      const auto found = std::ranges::find_if(
          given, [&](const Rack& other) { return boost::iequals(other.name, names[i]); });
      if (found == given.end()) throw InputError(fmt::format("rack_positions lacks the rack '{}'", names[i]));
      rack = {names[i], found->row, found->column};
    }
    if (!taken.emplace(rack.row, rack.column).second)
      throw InputError(fmt::format("the rack '{}' stands where another does; give rack_positions", names[i]));
    racks.push_back(std::move(rack));
  }
  return racks;
}

}  // namespace weft::plan
