#include "planning/catalogue.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>

#include "support/spelling.hpp"

namespace weft::plan {

const Part* Catalogue::find(PartKind kind, std::string_view name) const {
  const auto found = std::ranges::find_if(parts, [&](const Part& part) {
    return part.kind == kind && part.name.size() == name.size() && boost::iequals(part.name, name);
  });
  return found == parts.end() ? nullptr : &*found;
}

std::vector<const Part*> Catalogue::all(PartKind kind) const {
  std::vector<const Part*> found;
  for (const Part& part : parts) {
    if (part.kind == kind) found.push_back(&part);
  }
  return found;
}

std::string Catalogue::suggestion(std::initializer_list<PartKind> kinds, std::string_view name) const {
  std::vector<std::string_view> names;
  for (const Part& part : parts) {
    if (std::ranges::count(kinds, part.kind) > 0) names.emplace_back(part.name);
  }
  return names.empty() ? "it has none of that kind" : suggest(name, names);
}

bool same_currency(std::string_view a, std::string_view b) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> signs{
      {{"€", "EUR EURO EUROS"},
       {"£", "GBP"},
       {"¥", "JPY CNY RMB"},
       {"₹", "INR"},
       {"₽", "RUB"},
       {"$", "USD CAD AUD NZD SGD HKD TWD MXN US$ DOLLARS"}}};
  return a.empty() || b.empty() || boost::iequals(a, b) || std::ranges::any_of(signs, [&](const auto& entry) {
           return (a == entry.first && boost::icontains(entry.second, b)) ||
                  (b == entry.first && boost::icontains(entry.second, a));
         });
}

}  // namespace weft::plan
