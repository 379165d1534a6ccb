#include "planning/catalogue.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>

#include "support/csv_input.hpp"
#include "support/error.hpp"
#include "support/json_input.hpp"
#include "support/spelling.hpp"
#include "topologies/identifiers.hpp"

namespace weft::plan {
namespace {

constexpr double most_money = 1e12;
constexpr double most_watts = 1e6;
constexpr double least_reach = 0.1;
constexpr double most_reach = 1e5;
constexpr unsigned least_ports = 4;
constexpr unsigned most_units = 100;
constexpr std::string_view speeds = "a speed from SDR to XDR";

/// `source` is the row or the JSON value, which knows where it stands.
template <class Source>
void add(Catalogue& catalogue, Part part, const Source& source) {
  if (part.name.empty()) source.fail("a part needs a name");
  if (catalogue.find(part.kind, part.name)) source.fail(fmt::format("'{}' is listed twice", part.name));
  if (catalogue.parts.size() == max_parts)
    source.fail(fmt::format("more than the limit of {} parts", max_parts));
  catalogue.parts.push_back(std::move(part));
}

Part part_from(const JsonValue& entry, PartKind kind) {
  std::vector<std::string_view> keys{"name", "speed", "price", "watts", "note"};
  if (kind == PartKind::Switch) keys.insert(keys.end(), {"ports", "units"});
  if (kind == PartKind::Cable) keys.emplace_back("reach_m");
  entry.allow_keys(keys);
  Part part{kind, entry.at("name").text(),
            parse_link_speed(entry.at("speed").text()).value_or(LinkSpeed::Unknown),
            entry.at("price").number(0, most_money)};
  if (part.speed == LinkSpeed::Unknown) entry.at("speed").expected(speeds);
  if (kind == PartKind::Switch || entry.find("watts")) part.watts = entry.at("watts").number(0, most_watts);
  if (kind == PartKind::Switch) part.ports = entry.at("ports").integer(least_ports, max_ports);
  if (const auto units = entry.find("units")) part.units = units->integer(1U, most_units);
  if (kind == PartKind::Cable) part.reach_m = entry.at("reach_m").number(least_reach, most_reach);
  return part;
}

Catalogue from_json(const JsonValue& file) {
  file.require_format("weft-catalogue", 1);
  file.allow_keys(
      {"format", "version", "note", "currency", "illustrative", "switches", "cables", "adapters"});
  Catalogue catalogue;
  if (const auto currency = file.find("currency")) catalogue.currency = currency->text();
  if (const auto illustrative = file.find("illustrative")) catalogue.illustrative = illustrative->boolean();
  const auto add_all = [&](const JsonValue& list, PartKind kind) {
    for (const JsonValue& entry : list.items()) add(catalogue, part_from(entry, kind), entry);
  };
  add_all(file.at("switches"), PartKind::Switch);
  add_all(file.at("cables"), PartKind::Cable);
  if (const auto adapters = file.find("adapters")) add_all(*adapters, PartKind::Adapter);
  return catalogue;
}

Part part_from(const CsvRow& row) {
  const auto kind = std::ranges::find_if(part_kind_names,
                                         [&](auto name) { return boost::iequals(name, row.text("kind")); });
  if (kind == part_kind_names.end()) row.expected("kind", "switch, cable or adapter");
  Part part{static_cast<PartKind>(kind - part_kind_names.begin()), std::string(row.text("name")),
            parse_link_speed(row.text("speed")).value_or(LinkSpeed::Unknown),
            row.number("price", 0, most_money)};
  if (part.speed == LinkSpeed::Unknown) row.expected("speed", speeds);
  if (part.kind == PartKind::Switch || row.has("watts")) part.watts = row.number("watts", 0, most_watts);
  if (part.kind == PartKind::Switch) part.ports = row.integer("ports", least_ports, max_ports);
  if (part.kind == PartKind::Switch && row.has("units")) part.units = row.integer("units", 1, most_units);
  if (part.kind == PartKind::Cable) part.reach_m = row.number("reach_m", least_reach, most_reach);
  return part;
}

Catalogue from_csv(TextFile file) {
  const std::vector<CsvColumn> columns{{"kind", true, {"type"}},
                                       {"name", true, {"part", "model"}},
                                       {"speed"},
                                       {"price", true, {"unit price", "cost"}},
                                       {"watts", true, {"power"}},
                                       {"ports"},
                                       {"reach_m", true, {"reach", "length_m", "length"}},
                                       {"units", false, {"rack units"}},
                                       {"currency", false},
                                       {"note", false}};
  Catalogue catalogue;
  for (const CsvRow& row : read_csv(std::move(file), columns)) {
    add(catalogue, part_from(row), row);
    catalogue.illustrative = catalogue.illustrative || boost::icontains(row.text("note"), "illustrative");
    if (catalogue.currency.empty()) catalogue.currency = row.text("currency");
    if (row.has("currency") && !boost::iequals(row.text("currency"), catalogue.currency))
      row.expected("currency", catalogue.currency + ", as above");
  }
  return catalogue;
}

}  // namespace

const Part* Catalogue::find(PartKind kind, std::string_view name) const {
  const auto found = std::ranges::find_if(
      parts, [&](const Part& part) { return part.kind == kind && boost::iequals(part.name, name); });
  return found == parts.end() ? nullptr : &*found;
}

const Part* Catalogue::cheapest(PartKind kind, LinkSpeed speed, double size) const {
  const Part* best = nullptr;
  for (const Part& part : parts) {
    if (part.kind != kind || part.speed < speed ||
        (kind == PartKind::Switch ? part.ports : part.reach_m) < size)
      continue;
    if (!best || std::pair(part.price, part.watts) < std::pair(best->price, best->watts)) best = &part;
  }
  return best;
}

std::string Catalogue::suggestion(PartKind kind, std::string_view name) const {
  std::vector<std::string_view> names;
  for (const Part& part : parts) {
    if (part.kind == kind) names.emplace_back(part.name);
  }
  return suggest(name, names);
}

Catalogue read_catalogue(TextFile file) {
  const std::string name = file.name;
  const std::size_t start = file.text.find_first_not_of(" \t\r\n");
  const bool is_json = start != std::string::npos && (file.text[start] == '{' || file.text[start] == '/');
  Catalogue catalogue = is_json ? from_json(parse_json(file)) : from_csv(std::move(file));
  for (const PartKind kind : {PartKind::Switch, PartKind::Cable}) {
    if (!catalogue.cheapest(kind, LinkSpeed::Unknown))
      throw InputError(name, fmt::format("the catalogue has no {}", part_kind_names.at(raw(kind))));
  }
  return catalogue;
}

}  // namespace weft::plan
