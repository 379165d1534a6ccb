#include "report/page/page.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "report/page/document_json.hpp"
#include "report/page/fabric_json.hpp"
#include "report/text/fabric_report.hpp"
#include "support/json_optional.hpp"

namespace weft::page {

/// web/page.html with its style and scripts, before and after the data. The build writes their source.
extern const std::string_view page_head;
extern const std::string_view page_tail;

namespace {

Json point_json(const PlotPoint& point) {
  return {{"x", point.x},
          {"y", or_null(point.y)},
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
  return {{"title", plot.title},    {"subject", plot.subject},
          {"xLabel", plot.x_label}, {"yLabel", plot.y_label},
          {"note", plot.note},      {"series", transformed(plot.series, series_json)}};
}

bool has_values(const PlotSeries& series) {
  return std::ranges::any_of(series.points, [](const PlotPoint& point) { return point.y.has_value(); });
}

}  // namespace

std::string html_page(const std::vector<Sheet>& sheets, const CommandEnd& end) {
  Json data{{"format", "weft-page"},
            {"version", page_version},
            {"exitStatus", or_null(end.exit_status)},
            {"warnings", end.warnings},
            {"sheets", Json::array()}};
  std::size_t table_budget = max_page_table_bytes;
  for (const Sheet& sheet : sheets) {
    Json& json = data["sheets"].emplace_back(Json{{"title", sheet.title},
                                                  {"subtitle", sheet.subtitle},
                                                  {"failed", sheet.has_failed},
                                                  {"document", document_json(sheet.document)},
                                                  {"plots", Json::array()}});
    for (const Plot& plot : sheet.plots) {
      if (std::ranges::any_of(plot.series, has_values)) json["plots"].push_back(plot_json(plot));
    }
    json["view"] = sheet.view ? view_json(*sheet.view, table_budget) : Json();
    if (sheet.ethernet) json["view"] = view_json(sheet.ethernet->truth.ethernet(), sheet.ethernet->score);
  }
  // Without a "<", no name can end the script element that holds the data.
  std::string page(page_head);
  boost::replace_all_copy(std::back_inserter(page), data.dump(-1, ' ', false, Json::error_handler_t::replace),
                          "<", "\\u003c");
  return page.append(page_tail);
}

Sheet map_sheet(report::FabricView view) {
  const SwitchGraph& graph = view.fabric.graph();
  Sheet sheet{view.fabric.name(),
              fmt::format("{} switches, {} hosts, {} cables", with_commas(graph.switch_count()),
                          with_commas(graph.host_count()), with_commas(view.fabric.cables().size()))};
  sheet.view = std::move(view);
  return sheet;
}

Sheet fabric_sheet(report::FabricView view) {
  Sheet sheet = map_sheet(std::move(view));
  sheet.document = fabric_report(*sheet.view);
  return sheet;
}

}  // namespace weft::page
