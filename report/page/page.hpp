// The HTML report: one file that holds its data, its script and its plotting library. A page has no words or
// verdicts of its own. It shows the document that the command prints, and adds maps and plots.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/ethernet/score.hpp"
#include "report/fabric_view.hpp"
#include "report/text/document.hpp"

namespace weft::page {

constexpr unsigned page_version = 2;
/// Routings whose packed tables would take a page past this cannot be traced on it.
constexpr std::size_t max_page_table_bytes = std::size_t{48} << 20;

struct PlotPoint {
  double x = 0;
  std::optional<double> y;  // none where there is no result, which is marked on the axis
  double margin = 0;        // half the confidence interval of y
  std::string label;        // what the point is, with its figures as the text has them
  std::string caption;      // written beside the point, which is ringed
};

struct PlotSeries {
  std::string name;
  std::vector<PlotPoint> points;
  bool joined = true;
  bool muted = false;  // grey, behind the others
};

/// One in which no point has a value is left out.
struct Plot {
  std::string title;
  std::string subject;  // the fabric, engine and pattern, so that a saved plot explains itself
  std::string x_label;
  std::string y_label;
  std::vector<PlotSeries> series;
  std::string note;
};

/// The Ethernet network of `truth`, and how well it was discovered.
struct EthernetView {
  Fabric truth;
  eth::Score score;
};

/// What the page shows at one time.
struct Sheet {
  std::string title;
  std::string subtitle;
  Document document;
  std::optional<report::FabricView> view;  // a map, which brings the document of each routing
  std::optional<EthernetView> ethernet;    // in place of `view`
  std::vector<Plot> plots;
  bool has_failed = false;  // for the menu
};

/// What a command tells besides its result.
struct CommandEnd {
  std::optional<int> exit_status;
  std::vector<std::string> warnings;
};

/// Several sheets get a menu. There must be at least one.
std::string html_page(const std::vector<Sheet>& sheets, const CommandEnd& end = {});

/// A map without a document.
Sheet map_sheet(report::FabricView view);
/// The sheet of `weft report`.
Sheet fabric_sheet(report::FabricView view);

}  // namespace weft::page
