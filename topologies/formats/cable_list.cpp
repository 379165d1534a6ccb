#include "topologies/formats/cable_list.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <re2/re2.h>

#include "topologies/builder.hpp"
#include "topologies/installation.hpp"

namespace weft::formats {
namespace {

constexpr std::array<std::string_view, 2> list_sides{"from", "to"};

/// The words for each end, and for what a column says of it, which may come in either order.
struct EndHeadings {
  EndHeadings() {
    const std::array<std::vector<std::string>, 2> ends{
        {{"from", "source", "src", "a", "a end", "end a", "a side", "side a", "start", "local", "near end"},
         {"to", "destination", "dst", "dest", "b", "b end", "end b", "b side", "side b", "z", "z end",
          "z side", "end", "remote", "far end", "target"}}};
    const std::vector<std::vector<std::string>> subjects{
        {"device", "device name", "host name", "host", "node", "switch", ""},
        {"port", "interface", "port name", "port no", "port number"},
        {"model", "device model"},
        {"rack", "cabinet"},
        {"unit", "u", "ru", "rack unit"},
        {"transceiver", "optic", "module"}};
    for (std::size_t side = 0; side < ends.size(); ++side) {
      for (const auto& words : subjects) {
        auto& aliases = by_column[fmt::format("{}_{}", list_sides.at(side), words[0])];
        for (const std::string& word : words) {
          for (const std::string& end : ends.at(side))
            aliases.insert(aliases.end(), {end + word, word + end});
        }
      }
      // NetBox calls a port's label its name.
      by_column[fmt::format("{}_port", list_sides.at(side))].push_back(side == 0 ? "side a name"
                                                                                 : "side b name");
    }
  }

  std::map<std::string, std::vector<std::string>> by_column;
};

bool comes_before(const std::string& a, const std::string& b) {
  return ::strverscmp(boost::to_lower_copy(a).c_str(), boost::to_lower_copy(b).c_str()) < 0;
}

class CableListReader {
 public:
  explicit CableListReader(std::string file) : list_{std::move(file)} {}

  void add(const CsvRow& row) {
    ListedCable cable{.part = std::string(row.text("part")), .length_m = length_in(row), .line = row.line()};
    const std::string work = boost::to_lower_copy(std::string(row.text("work")));
    cable.supersedes = work == "move" || work == "replace";
    if (!work.empty() && work != "new" && work != "growth" && !cable.supersedes)
      row.expected("work", "new, growth, move or replace");
    cable.phase = row.has("phase") ? row.integer("phase", 1, max_phases) : work == "growth" ? 2 : 1;
    cable.ends = {read_end(row, list_sides[0]), read_end(row, list_sides[1])};
    list_.cables.push_back(std::move(cable));
  }

  CableList finish() && {
    std::vector<std::size_t> order(list_.devices.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, comes_before, [&](std::size_t i) { return list_.devices[i].name; });
    std::vector<std::size_t> place(order.size());
    std::vector<ListedDevice> sorted;
    for (const std::size_t i : order) {
      place[i] = sorted.size();
      sorted.push_back(std::move(list_.devices[i]));
    }
    for (ListedCable& cable : list_.cables) {
      for (ListedEnd& end : cable.ends) {
        end.device = place[end.device];
        sorted[end.device].labels.push_back(end.label);
      }
      for (const std::size_t side : {0, 1})
        sorted[cable.ends.at(side).device].serves_adapters |=
            sorted[cable.ends.at(1 - side).device].has_adapters;
    }
    for (ListedDevice& device : sorted) {
      std::ranges::sort(device.labels, comes_before);
      const auto same = [](const std::string& a, const std::string& b) { return boost::iequals(a, b); };
      device.labels.erase(std::unique(device.labels.begin(), device.labels.end(), same), device.labels.end());
    }
    list_.devices = std::move(sorted);
    return std::move(list_);
  }

 private:
  static std::optional<double> length_in(const CsvRow& row) {
    static const RE2 with_unit(R"((\d{1,5})(?:[.,](\d\d?))? ?[mM])");
    std::string whole;
    std::string decimals;
    if (RE2::FullMatch(std::string(row.text("length_m")), with_unit, &whole, &decimals))
      return std::strtod((whole + '.' + decimals).c_str(), nullptr);
    return row.has("length_m") ? std::optional(row.number("length_m", 0, max_cable_m)) : std::nullopt;
  }

  ListedEnd read_end(const CsvRow& row, std::string_view side) {
    static const RE2 blade(R"((?i)Blade 0*(\d{1,3})_Port (\d)/(\d{1,3}))");
    static const RE2 adapter(R"((?i)(?:hca|nic|mlx\d|hfi1|ibp|ibs|enp|ens)[\w /-]*|ib\d+)");
    const auto column = [&](std::string_view subject) { return fmt::format("{}_{}", side, subject); };
    std::string name(row.text(column("device")));
    ListedEnd end{0, std::string(row.text(column("port"))), std::string(row.text(column("transceiver")))};
    if (name.empty()) row.expected(column("device"), "a name");
    if (end.label.empty()) row.expected(column("port"), "a port");

    const bool names_host = boost::istarts_with(end.label, name + ' ');  // as an NDT file does
    if (names_host) end.label.erase(0, name.size() + 1);
    unsigned slot = 0;
    unsigned chip = 0;
    const bool in_director = RE2::FullMatch(std::string(end.label), blade, &slot, &chip, &end.label);
    if (in_director) name += fmt::format("/L{:02}{}", slot, chip == 1 ? "" : fmt::format("/U{}", chip));

    const auto [entry, fresh] = by_name_.emplace(boost::to_lower_copy(name), list_.devices.size());
    if (fresh) list_.devices.push_back({.name = name, .line = row.line(), .in_director = in_director});
    ListedDevice& device = list_.devices[end.device = entry->second];
    device.has_adapters = device.has_adapters || names_host || RE2::FullMatch(end.label, adapter);
    for (const auto& [subject, known] : {std::pair("model", &device.model), {"rack", &device.rack}}) {
      const std::string_view given = row.text(column(subject));
      if (known->empty()) *known = given;
      if (!given.empty() && !boost::iequals(given, *known))
        row.expected(column(subject), fmt::format("'{}', as above for {}", *known, name));
    }
    if (row.has(column("unit"))) {
      const unsigned unit = unit_in(row, column("unit"));
      device.unit = std::min(unit, device.unit.value_or(unit));
    }
    return end;
  }

  static unsigned unit_in(const CsvRow& row, const std::string& column) {
    static const RE2 named(R"((?i)R?U ?0*([1-9]\d?))");
    unsigned unit = 0;
    return RE2::FullMatch(std::string(row.text(column)), named, &unit)
               ? unit
               : row.integer(column, 1, max_rack_units);
  }

  CableList list_;
  std::map<std::string, std::size_t> by_name_;
};

/// Columns that Weft's own lists and NDT files have, but that here hold something else.
std::vector<std::string_view> columns_of_other_meaning(const std::vector<CsvRow>& rows) {
  static const RE2 number(R"(\d*)");
  static const RE2 data("(?i)(?:data)?");
  std::vector<std::string_view> columns;
  for (const auto& usual : {std::pair("cable", &number), {"link_type", &data}}) {
    const auto is_usual = [&](const CsvRow& row) {
      return RE2::FullMatch(std::string(row.text(usual.first)), *usual.second);
    };
    if (!std::ranges::all_of(rows, is_usual)) columns.emplace_back(usual.first);
  }
  return columns;
}

class ListWirer {
 public:
  ListWirer(const CableList& list, ErrorList& errors) : list_(list), errors_(errors) {
    wiring_.draft.name = list.file;
  }

  void add_device(std::size_t index, const std::optional<PortLabels>& labels) {
    const ListedDevice& device = list_.devices[index];
    if (labels) {
      const NodeId id =
          add_node(index, NodeKind::Switch, device.name, std::min(labels->faceplate().numbers(), max_ports));
      for (const std::string& label : device.labels) {
        const auto port = labels->find(label);
        sockets_[{index, boost::to_lower_copy(label)}] = {
            {id, port ? port->number : management_port}, port && port->half, labels->faceplate()};
      }
      return;
    }
    std::string host = device.name;
    std::ranges::replace(host, ' ', '_');
    for (const std::string& label : device.labels) {
      const bool bare = label.find_first_not_of("0123456789") == std::string::npos;
      const NodeId id =
          add_node(index, NodeKind::Adapter, fmt::format("{} {}{}", host, bare ? "HCA-" : "", label), 1);
      sockets_[{index, boost::to_lower_copy(label)}] = {{id, PortNumber{1}}};
    }
  }

  ListedWiring finish() && {
    std::map<unsigned, std::vector<ListedWiring::Link>> by_phase;
    for (const ListedCable& cable : list_.cables)
      errors_.attempt([&] { resolve(cable, by_phase[cable.phase]); });
    for (const auto& [phase, links] : by_phase) {
      for (const ListedWiring::Link& link : links) {
        if (link.row->supersedes) errors_.attempt([&] { unplug(link); });
      }
      for (const ListedWiring::Link& link : links) errors_.attempt([&] { plug(link); });
      std::vector<ListedWiring::Link>& in_service = wiring_.links.emplace_back();
      for (const auto& [port, link] : link_at_) {
        if (port == link->ends[0]) in_service.push_back(*link);
      }
    }
    return std::move(wiring_);
  }

 private:
  struct Socket {
    PortRef port;
    bool half = false;
    Faceplate faceplate;
  };

  NodeId add_node(std::size_t device, NodeKind kind, std::string description, unsigned ports) {
    wiring_.device_of.push_back(device);
    return wiring_.draft.add_node(
        kind, generators::made_up_guid(kind == NodeKind::Switch, wiring_.device_of.size()),
        std::move(description), ports);
  }

  [[noreturn]] void fail(const ListedCable& cable, std::string_view message) const {
    throw InputError(list_.file, cable.line, message);
  }

  void resolve(const ListedCable& cable, std::vector<ListedWiring::Link>& links) const {
    ListedWiring::Link link{&cable};
    for (const std::size_t side : {0, 1}) {
      const ListedEnd& end = cable.ends.at(side);
      const auto found = sockets_.find({end.device, boost::to_lower_copy(end.label)});
      if (found == sockets_.end()) return;  // its device has an error of its own
      const auto& [port, half, faceplate] = found->second;
      if (port.port == management_port) {
        fail(cable, fmt::format("{} has no port '{}'; it has {}", list_.devices[end.device].name, end.label,
                                faceplate.per_cage > 1 ? fmt::format("{} cages of {} ports",
                                                                     faceplate.cages(), faceplate.per_cage)
                                                       : fmt::format("{} ports", faceplate.ports)));
      }
      link.ends.at(side) = port;
      link.half = link.half || half;
    }
    if (link.ends[0] == link.ends[1]) fail(cable, "both ends are the same port");
    links.push_back(link);
  }

  void unplug(const ListedWiring::Link& link) {
    const auto found = link_at_.find(link.ends[0]);
    if (found == link_at_.end())
      fail(*link.row,
           "no earlier phase has the cable that this row moves or replaces; list the whole fabric");
    for (const PortRef end : std::array(found->second->ends)) link_at_.erase(end);
  }

  void plug(const ListedWiring::Link& link) {
    for (const std::size_t side : {0, 1}) {
      const auto taken = link_at_.find(link.ends.at(side));
      if (taken == link_at_.end()) continue;
      const ListedCable& earlier = *taken->second->row;
      if (std::ranges::is_permutation(taken->second->ends, link.ends)) {
        if (boost::iequals(earlier.part, link.row->part) || link.row->part.empty()) return;
        if (!earlier.part.empty())
          fail(*link.row, fmt::format("line {} has this cable too, as a {}", earlier.line, earlier.part));
        break;
      }
      const ListedEnd& end = link.row->ends.at(side);
      fail(*link.row, fmt::format("port {} of {} is cabled on line {} too", end.label,
                                  list_.devices[end.device].name, earlier.line));
    }
    for (const PortRef end : link.ends) link_at_[end] = &link;
  }

  const CableList& list_;
  ErrorList& errors_;
  ListedWiring wiring_;
  std::map<std::pair<std::size_t, std::string>, Socket> sockets_;
  std::map<PortRef, const ListedWiring::Link*> link_at_;
};

}  // namespace

std::vector<CsvColumn> cable_list_columns() {
  static const EndHeadings ends;
  std::vector<CsvColumn> columns{
      {"length_m", false, {"length", "cable length", "len", "metres", "meters", "distance"}},
      {"part",
       false,
       {"part number", "part no", "pn", "sku", "mpn", "opn", "cable part", "cable part number", "cable pn",
        "cable sku", "cable model", "cable type"}},
      {"work", false},
      {"phase", false},
      {"cable", false, {"cable no", "cable number"}},
      {"link_type", false},
      {"unplug_device", false},
      {"unplug_port", false}};
  for (const auto& [name, aliases] : ends.by_column)
    columns.push_back(
        {name, name.ends_with("device") || name.ends_with("port"), {aliases.begin(), aliases.end()}});
  std::ranges::stable_sort(columns, std::greater(), &CsvColumn::required);  // so that other lines fail early
  return columns;
}

Field columns_field(std::vector<std::string>& pairs) {
  return {"columns",
          &pairs,
          "Your own headings in CSV files, such as part=Article",
          {.kind = "NAME=HEADING", .commas = true}};
}

std::optional<CableList> read_cable_list(TextFile file, const HeadingMap& headings, ErrorList& errors) {
  CableListReader reader(file.name);
  const auto rows = try_read_csv(std::move(file), headings.applied_to(cable_list_columns()));
  if (!rows) return std::nullopt;
  warn_of_unused_columns(*rows, columns_of_other_meaning(*rows));
  for (const CsvRow& row : *rows) errors.attempt([&] { reader.add(row); });
  return std::move(reader).finish();
}

ListedWiring wire_up(const CableList& list,
                     const std::function<std::optional<PortLabels>(const ListedDevice&)>& labels_of,
                     ErrorList& errors) {
  ListWirer wirer(list, errors);
  for (std::size_t i = 0; i < list.devices.size(); ++i)
    errors.attempt([&] { wirer.add_device(i, labels_of(list.devices[i])); });
  return std::move(wirer).finish();
}

}  // namespace weft::formats
