// Reads a catalogue. One function reads a part from either a JSON object or a CSV row.
#include <algorithm>
#include <map>
#include <set>

#include <boost/algorithm/string.hpp>
#include <re2/re2.h>

#include "planning/catalogue.hpp"
#include "support/error_list.hpp"
#include "support/log.hpp"

namespace weft::plan {
namespace {

constexpr double most_money = 1e12;
constexpr double least_reach = 0.1;
constexpr unsigned least_ports = 4;
constexpr unsigned most_lanes = 12;
constexpr std::size_t most_connectors = 64;

/// Besides the name, price and note, by PartKind.
const std::vector<std::string_view>& keys_of(PartKind kind) {
  static const std::array<std::vector<std::string_view>, part_kind_names.size()> keys{
      {{"speed", "lanes", "watts", "support", "connector", "ports", "units", "cages", "split", "forwarding"},
       {"speed", "lanes", "watts", "support", "connector", "reach_m", "far_connector", "links", "legs"},
       {"speed", "lanes", "watts", "support", "connector"},
       {"speed", "lanes", "watts", "support", "connector", "reach_m", "links", "fibre"},
       {"reach_m", "fibre", "legs"}}};
  return keys.at(raw(kind));
}

/// Gives a JSON object the calls of a CsvRow.
struct JsonEntry {
  JsonValue value;

  bool has(std::string_view key) const { return value.find(key).has_value(); }
  std::string text(std::string_view key) const { return value.at(key).text(); }
  double number(std::string_view key, double least, double most) const {
    return value.at(key).number(least, most);
  }
  unsigned integer(std::string_view key, unsigned least, unsigned most) const {
    return value.at(key).integer(least, most);
  }
  [[noreturn]] void fail(std::string_view message) const { value.fail(message); }
  [[noreturn]] void expected(std::string_view key, std::string_view what) const {
    value.at(key).expected(what);
  }
};

template <class Entry>
class PartReader {
 public:
  PartReader(const Entry& entry, PartKind kind, std::map<std::string, unsigned>& connectors)
      : entry_(entry), part_{kind, std::string(entry.text("name"))}, connectors_(connectors) {}

  Part read() && {
    if (part_.name.empty()) entry_.fail("a part needs a name");
    if (takes("speed")) read_speed();
    part_.price = entry_.number("price", 0, most_money);
    if (part_.kind == PartKind::Switch || has("watts"))
      part_.watts = entry_.number("watts", 0, max_device_watts);
    if (has("support")) part_.support = entry_.number("support", 0, most_money);
    if (takes("reach_m")) part_.reach_m = entry_.number("reach_m", least_reach, max_cable_m);
    if (has("connector")) part_.connector = connector("connector");
    if (takes("far_connector"))
      part_.far_connector = has("far_connector") ? connector("far_connector") : part_.connector;
    if (takes("fibre")) part_.fibre = boost::to_lower_copy(std::string(entry_.text("fibre")));
    if (takes("fibre") && part_.fibre.empty())
      entry_.expected("fibre", "a type of fibre, such as MMF MPO-12");
    if (has("legs")) part_.legs = entry_.integer("legs", 1, max_links_in_plug);
    if (takes("links"))
      part_.links = has("links") ? entry_.integer("links", 1, max_links_in_plug) : part_.legs;
    if (takes("links") && part_.links % part_.legs != 0) entry_.expected("legs", "a divisor of its links");
    if (part_.kind == PartKind::Switch) read_ports();
    return std::move(part_);
  }

 private:
  bool takes(std::string_view key) const { return std::ranges::count(keys_of(part_.kind), key) > 0; }
  bool has(std::string_view key) const { return takes(key) && entry_.has(key); }

  void read_speed() {
    const unsigned lanes = has("lanes") ? entry_.integer("lanes", 1, most_lanes) : 0;
    const auto speed = parse_port_speed(entry_.text("speed"), lanes);
    if (!speed)
      entry_.expected("speed",
                      lanes > 0 ? fmt::format("a speed that {} lanes give", lanes) : speed_examples.data());
    part_.rate = speed->rate;
    part_.protocol = speed->protocol;
  }

  void read_ports() {
    part_.ports = entry_.integer("ports", least_ports, max_ports);
    part_.forwarding = forwarding();
    if (has("units")) part_.units = entry_.integer("units", 1, max_rack_units);
    if (has("cages")) part_.cages = entry_.integer("cages", 1, max_ports);
    if (part_.cages && *part_.cages != part_.ports && 2 * *part_.cages != part_.ports)
      entry_.expected("cages", "as many as the ports, or half as many for twin-port cages");
    part_.splits = has("split") && entry_.integer("split", 1, 2) == 2;
    if (part_.splits &&
        (2 * part_.ports > max_ports || lanes_of(part_.rate) % 2 != 0 || lanes_of(part_.rate) > 8))
      entry_.fail(fmt::format("only up to {} ports of 2, 4 or 8 lanes can be split", max_ports / 2));
  }

  ForwardingMode forwarding() const {
    if (!has("forwarding")) return usual_forwarding(part_.protocol);
    const auto mode = std::ranges::find(forwarding_mode_names,
                                        boost::to_lower_copy(std::string(entry_.text("forwarding"))));
    if (mode == forwarding_mode_names.end())
      entry_.expected("forwarding", "static, hashed, sprayed or adaptive");
    return static_cast<ForwardingMode>(mode - forwarding_mode_names.begin());
  }

  Connector connector(std::string_view key) {
    Connector found{std::string(entry_.text(key))};
    std::vector<std::string> names;
    boost::split(names, boost::to_lower_copy(found.name), boost::is_any_of("/"));
    for (std::string& name : names) {
      std::erase_if(name, [](char c) { return c == ' ' || c == '-' || c == '_'; });
      const unsigned bit = connectors_.emplace(name, connectors_.size()).first->second;
      if (bit >= most_connectors)
        entry_.fail(fmt::format("more than the limit of {} connectors", most_connectors));
      if (!name.empty()) found.bits |= std::uint64_t{1} << bit;
    }
    return found;
  }

  const Entry& entry_;
  Part part_;
  std::map<std::string, unsigned>& connectors_;
};

class CatalogueReader {
 public:
  explicit CatalogueReader(std::string file) : file_(std::move(file)) {}

  void read_json(const JsonValue& file) {
    constexpr std::array<std::string_view, part_kind_names.size()> lists{"switches", "cables", "adapters",
                                                                         "transceivers", "fibres"};
    file.require_format("weft-catalogue", 1);
    std::vector<std::string_view> keys{"format", "version", "note", "currency", "illustrative"};
    keys.insert(keys.end(), lists.begin(), lists.end());
    file.allow_keys(keys);
    if (const auto currency = file.find("currency")) catalogue_.currency = currency->text();
    if (const auto illustrative = file.find("illustrative"))
      catalogue_.illustrative = illustrative->boolean();
    for (const PartKind kind : IdRange<PartKind>(0, lists.size())) {
      const auto list = kind == PartKind::Switch ? file.at(lists[0]) : file.find(lists.at(raw(kind)));
      keys = keys_of(kind);
      keys.insert(keys.end(), {"name", "price", "note"});
      for (const JsonValue& entry : list ? list->items() : std::vector<JsonValue>()) {
        errors_.attempt([&] {
          entry.allow_keys(keys);
          add(JsonEntry{entry}, kind);
        });
      }
    }
  }

  void read_rows(const std::vector<CsvRow>& rows) {
    warn_of_unused_columns(rows, {});
    for (const CsvRow& row : rows) {
      errors_.attempt([&] {
        add(row, kind_in(row));
        note_unused_cells(row);
        note_currencies(row);
      });
      catalogue_.illustrative = catalogue_.illustrative || boost::icontains(row.text("note"), "illustrative");
    }
  }

  Catalogue finish() && {
    errors_.throw_if_any();
    if (catalogue_.all(PartKind::Switch).empty()) throw InputError(file_, "the catalogue has no switch");
    if (catalogue_.all(PartKind::Cable).empty() && catalogue_.all(PartKind::Fibre).empty())
      throw InputError(file_, "the catalogue has no cable");
    catalogue_.file = file_;
    return std::move(catalogue_);
  }

 private:
  static PartKind kind_in(const CsvRow& row) {
    const std::string_view given = boost::iequals(row.text("kind"), "fiber") ? "fibre" : row.text("kind");
    const auto kind =
        std::ranges::find_if(part_kind_names, [&](auto name) { return boost::iequals(name, given); });
    if (kind == part_kind_names.end()) row.expected("kind", "switch, cable, adapter, transceiver or fibre");
    return static_cast<PartKind>(kind - part_kind_names.begin());
  }

  template <class Entry>
  void add(const Entry& entry, PartKind kind) {
    if (catalogue_.parts.size() == max_parts)
      entry.fail(fmt::format("more than the limit of {} parts", max_parts));
    Part part = PartReader(entry, kind, connectors_).read();
    if (catalogue_.find(kind, part.name)) entry.fail(fmt::format("'{}' is listed twice", part.name));
    catalogue_.parts.push_back(std::move(part));
  }

  /// Warns once for each kind and column.
  void note_unused_cells(const CsvRow& row) {
    static const RE2 says_nothing(R"((?i)[01-]?|n/a)");
    const PartKind kind = catalogue_.parts.back().kind;
    for (const PartKind other : IdRange<PartKind>(0, part_kind_names.size())) {
      for (const std::string_view key : keys_of(other)) {
        if (std::ranges::count(keys_of(kind), key) > 0 ||
            RE2::FullMatch(std::string(row.text(key)), says_nothing) || !warned_.emplace(kind, key).second)
          continue;
        warn(fmt::format("{}:{}: '{}' is not used for the kind {}", file_, row.line(), row.heading(key),
                         part_kind_names.at(raw(kind))));
      }
    }
  }

  /// A currency may be named in its column, by a sign beside a price, or in a heading such as "Price (EUR)".
  void note_currencies(const CsvRow& row) {
    static const RE2 sign(R"((\p{Sc}))");
    static const RE2 code(R"([(\[] *(?:in +)?([A-Z]{3})\b)");
    std::vector<std::string> named{std::string(row.text("currency"))};
    for (const std::string_view column : {"price", "support"}) {
      const std::string heading(row.heading(column));
      if (RE2::PartialMatch(heading, code, &named.emplace_back()) &&
          (named.back() == "NET" || named.back() == "VAT"))
        named.pop_back();
      RE2::PartialMatch(heading, sign, &named.emplace_back());
      RE2::PartialMatch(std::string(row.text(column)), sign, &named.emplace_back());
    }
    for (const std::string& currency : named) {
      if (currency.empty()) continue;
      for (const auto& [earlier, line] : currency_lines_) {
        if (!same_currency(currency, earlier))
          row.fail(fmt::format("this price is in {}, but that on line {} is in {}; use one currency",
                               currency, line, earlier));
      }
      currency_lines_.emplace(currency, row.line());
      if (catalogue_.currency.empty()) catalogue_.currency = currency;
    }
  }

  std::string file_;
  std::set<std::pair<PartKind, std::string_view>> warned_;
  Catalogue catalogue_;
  ErrorList errors_;
  std::map<std::string, unsigned> connectors_;
  std::map<std::string, std::size_t> currency_lines_;
};

}  // namespace

std::vector<CsvColumn> catalogue_columns() {
  return {{"kind", true, {"type", "category"}},
          {"name", true, {"part", "model", "part number", "part no", "sku", "pn"}},
          {"speed"},
          {"price", true, {"unit price", "cost"}},
          {"watts", true, {"power"}},
          {"ports"},
          {"reach_m", true, {"reach", "length_m", "length", "len"}},
          {"units", false, {"rack units"}},
          {"lanes", false},
          {"connector", false},
          {"far_connector", false},
          {"cages", false},
          {"split", false},
          {"forwarding", false},
          {"links", false},
          {"legs", false},
          {"fibre", false, {"fiber"}},
          {"support", false},
          {"currency", false},
          {"note", false, {"notes"}}};
}

Catalogue read_catalogue(TextFile file, const HeadingMap& headings) {
  const std::size_t start = file.text.find_first_not_of(" \t\r\n");
  CatalogueReader reader(file.name);
  if (start != std::string::npos && (file.text[start] == '{' || file.text[start] == '/')) {
    reader.read_json(parse_json(file));
  } else {
    reader.read_rows(read_csv(std::move(file), headings.applied_to(catalogue_columns())));
  }
  return std::move(reader).finish();
}

}  // namespace weft::plan
