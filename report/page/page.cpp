#include "report/page/page.hpp"

#include <array>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "report/page/fabric_json.hpp"
#include "report/text/text_table.hpp"
#include "support/error.hpp"

namespace weft::page {

/// web/page.html with its style and scripts, before and after the data. The build writes their source.
extern const std::string_view page_head;
extern const std::string_view page_tail;

namespace {

Json point_json(const PlotPoint& point) {
  return {{"x", point.x},
          {"y", point.y},
          {"margin", point.margin},
          {"label", point.label},
          {"caption", point.caption}};
}

Json series_json(const PlotSeries& series) {
  return {{"name", series.name},
          {"joined", series.joined},
          {"muted", series.muted},
          {"points", transformed(series.points, point_json)}};
}

Json plot_json(const Plot& plot) {
  return {{"title", plot.title},
          {"xLabel", plot.x_label},
          {"yLabel", plot.y_label},
          {"note", plot.note},
          {"series", transformed(plot.series, series_json)}};
}

Json table_json(const PageTable& table) {
  Json rows = Json::array();
  for (const std::vector<TableCell>& row : table.rows) {
    Json& cells = rows.emplace_back(Json::array());
    for (const TableCell& cell : row) std::visit([&](const auto& value) { cells.push_back(value); }, cell);
  }
  return {{"title", table.title}, {"columns", table.columns}, {"rows", rows}};
}

Json tile_json(const Tile& tile) {
  return {{"label", tile.label},
          {"value", tile.value},
          {"detail", tile.detail},
          {"standing", std::array{"neutral", "good", "doubtful", "bad"}.at(raw(tile.standing))}};
}

}  // namespace

std::string html_page(const std::vector<Sheet>& sheets) {
  Json data{{"format", "weft-page"}, {"version", page_version}, {"sheets", Json::array()}};
  std::size_t table_budget = max_page_table_bytes;
  for (const Sheet& sheet : sheets) {
    Json& json = data["sheets"].emplace_back(Json{{"title", sheet.title},
                                                  {"subtitle", sheet.subtitle},
                                                  {"tiles", transformed(sheet.tiles, tile_json)},
                                                  {"plots", transformed(sheet.plots, plot_json)},
                                                  {"tables", transformed(sheet.tables, table_json)}});
    json["view"] = sheet.view ? view_json(*sheet.view, table_budget) : Json();
    if (sheet.ethernet) json["view"] = view_json(sheet.ethernet->truth.ethernet(), sheet.ethernet->score);
  }
  // Without a "<", no name can end the script element that holds the data.
  std::string page(page_head);
  boost::replace_all_copy(std::back_inserter(page), data.dump(-1, ' ', false, Json::error_handler_t::replace),
                          "<", "\\u003c");
  return page.append(page_tail);
}

std::size_t PageFile::write(const std::vector<Sheet>& sheets) {
  if (!file_) throw InputError("the page's file name is empty");
  const std::string page = html_page(sheets);
  file_->write(page);
  file_->commit();
  return page.size();
}

Sheet fabric_sheet(report::FabricView view) {
  const SwitchGraph& graph = view.fabric.graph();
  Sheet sheet{view.fabric.name(),
              fmt::format("{} switches, {} hosts, {} cables", with_commas(graph.switch_count()),
                          with_commas(graph.host_count()), with_commas(view.fabric.cables().size()))};
  sheet.view = std::move(view);
  return sheet;
}

Rendered render_page_written(const report::FabricView& view, const std::string& path, std::size_t bytes) {
  Json json{{"file", path}, {"bytes", bytes}, {"routings", Json::array()}};
  std::string text = fmt::format("wrote {} ({:.1f} MB)\n", path, static_cast<double>(bytes) / 1e6);
  for (const report::NamedRouting& routing : view.routings) {
    Json& entry = json["routings"].emplace_back(Json{{"name", routing.name}});
    if (routing.view) {
      entry["passed"] = routing.view->checked.passed();
    } else {
      entry["error"] = routing.failure;
      text += fmt::format("{}: {}\n", routing.name, routing.failure);
    }
  }
  if (view.counters) json["counters"] = counter_join_json(*view.counters);
  return {text, json_text(json)};
}

}  // namespace weft::page
