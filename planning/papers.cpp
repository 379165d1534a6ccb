#include "planning/papers.hpp"

#include <algorithm>
#include <filesystem>

#include "planning/cabling.hpp"
#include "planning/site.hpp"
#include "support/csv_output.hpp"
#include "topologies/format.hpp"
#include "topologies/formats/cable_list.hpp"

namespace weft::plan {
namespace {

using Cells = std::vector<std::string>;

std::string phase_paper(unsigned phase, std::string_view name) {
  return fmt::format("phase-{}-{}", phase, name);
}

Cells joined(Cells first, const Cells& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Cells order_cells(const PartCount& line) {
  return {std::string(part_kind_names.at(raw(line.part.kind))), line.part.name, std::to_string(line.count),
          exact_money(line.part.price), exact_money(line.cost())};
}

Cells remark_cells(const PartCount& line, const Catalogue& catalogue) {
  return {fmt::format("{}", line.part.watts), catalogue.currency,
          catalogue.illustrative ? "illustrative price" : "", std::to_string(line.spares)};
}

const Cells order_headings{"kind", "name", "count", "unit_price", "cost"};
const Cells remark_headings{"unit_watts", "currency", "note", "of_which_spares"};

std::string parts_now_and_later(const Bill& bill, const Catalogue& catalogue) {
  std::string text =
      csv_line(joined(joined(order_headings, {"growth_count", "growth_cost"}), remark_headings));
  for (const auto& [now, later] : bill.now_and_later()) {
    text +=
        csv_line(joined(joined(order_cells(now), {std::to_string(later.count), exact_money(later.cost())}),
                        remark_cells(now, catalogue)));
  }
  return text;
}

std::string parts_of(const Order& order, const Catalogue& catalogue) {
  std::string text = csv_line(joined(order_headings, remark_headings));
  for (const PartCount& line : order.parts)
    text += csv_line(joined(order_cells(line), remark_cells(line, catalogue)));
  return text;
}

Cells end_cells(const Blueprint& blueprint, PortRef end, LinkRate rate) {
  const Device& device = blueprint.devices[end.node];
  return {device_name(blueprint, end.node), port_label(blueprint, end, rate),
          blueprint.is_switch(end.node) ? device.model->name : "", blueprint.racks[device.place.rack].name,
          std::to_string(device.place.unit)};
}

/// A row for each link that needs work, phase by phase and rack by rack.
std::string cable_list(const Blueprint& blueprint) {
  std::string text =
      csv_line({"cable", "work", "from_device", "from_port", "from_model", "from_rack", "from_unit",
                "to_device", "to_port", "to_model", "to_rack", "to_unit", "length_m", "part", "unplug_device",
                "unplug_port", "from_transceiver", "to_transceiver", "phase"});
  const auto name_of = [&](PieceId id) { return id == no_piece ? "" : blueprint.pieces[id]->name; };
  std::map<PieceId, std::size_t> numbers;  // the rows of one cable or fibre have one number
  for (unsigned phase = 1; phase <= blueprint.last_phase(); ++phase) {
    std::vector<const Link*> listed;
    for (const Link& link : blueprint.links[phase]) {
      if (link.work != Work::Keep) listed.push_back(&link);
    }
    std::ranges::sort(listed, {}, [&](const Link* link) {
      const Place& place = blueprint.devices[link->ends[0].node].place;
      return std::tuple(blueprint.racks[place.rack].row, blueprint.racks[place.rack].column, place.unit,
                        link->ends[0]);
    });
    for (const Link* link : listed) {
      const char* work = link->work == Work::Move      ? "move"
                         : link->work == Work::Replace ? "replace"
                         : phase > 1                   ? "growth"
                                                       : "new";
      Cells cells{std::to_string(numbers.emplace(link->cord, numbers.size() + 1).first->second), work};
      for (const PortRef end : link->ends)
        cells = joined(std::move(cells), end_cells(blueprint, end, link->rate));
      const auto& old = link->moved_from;
      text += csv_line(joined(
          std::move(cells),
          {fmt::format("{}", link->length_m), name_of(link->cord),
           old ? device_name(blueprint, old->node) : "", old ? port_label(blueprint, *old, link->rate) : "",
           name_of(link->transceivers[0]), name_of(link->transceivers[1]), std::to_string(phase)}));
    }
  }
  return text;
}

}  // namespace

std::vector<NamedText> papers_of(const Blueprint& blueprint, const Bill& bill, const std::string& name) {
  const auto fabric_after = [&](unsigned phase) {
    return formats::write_fabric(installed(blueprint, phase, name), "json");
  };
  std::vector<NamedText> papers{{paper_names[0], parts_now_and_later(bill, *blueprint.catalogue)},
                                {paper_names[1], cable_list(blueprint)},
                                {paper_names[2], fabric_after(1)}};
  for (unsigned phase = 1; phase <= bill.orders.size() && bill.orders.size() > 1; ++phase) {
    papers.push_back(
        {phase_paper(phase, paper_names[0]), parts_of(bill.orders[phase - 1], *blueprint.catalogue)});
    if (phase > 1) papers.push_back({phase_paper(phase, paper_names[2]), fabric_after(phase)});
  }
  return papers;
}

std::vector<std::string> write_papers(const std::string& folder, const std::vector<NamedText>& papers) {
  OutputSet outputs;
  std::vector<std::string> paths;
  for (const NamedText& paper : papers)
    outputs.add(paths.emplace_back(folder + '/' + paper.name), paper.text);
  for (unsigned phase = 1; phase <= formats::max_phases; ++phase) {
    for (const char* name : {paper_names[0], paper_names[2]}) {
      const std::string path = folder + '/' + phase_paper(phase, name);
      if (std::ranges::count(paths, path) == 0 && std::filesystem::exists(path)) outputs.remove(path);
    }
  }
  outputs.commit();
  return paths;
}

}  // namespace weft::plan
