// The HTML report: one file that holds its data, its script and its plotting library.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/ethernet/score.hpp"
#include "report/fabric_view.hpp"
#include "report/text/rendered.hpp"
#include "support/output_file.hpp"

namespace weft::page {

constexpr unsigned page_version = 1;
/// Routings whose packed tables would take a page past this cannot be traced on it.
constexpr std::size_t max_page_table_bytes = std::size_t{48} << 20;

enum class Standing : std::uint8_t { Neutral, Good, Doubtful, Bad };

/// A headline figure.
struct Tile {
  std::string label;
  std::string value;
  std::string detail;
  Standing standing = Standing::Neutral;
};

struct PlotPoint {
  double x = 0;
  double y = 0;
  double margin = 0;  // half the confidence interval of y
  std::string label;
  std::string caption;  // written beside the point, which is ringed
};

struct PlotSeries {
  std::string name;
  std::vector<PlotPoint> points;
  bool joined = true;
  bool muted = false;  // grey, behind the others
};

struct Plot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<PlotSeries> series;
  std::string note;
};

using TableCell = std::variant<std::string, double>;

struct PageTable {
  std::string title;
  std::vector<std::string> columns;
  std::vector<std::vector<TableCell>> rows;
};

/// The Ethernet network of `truth`, and how well it was discovered.
struct EthernetView {
  Fabric truth;
  eth::Score score;
};

/// What the page shows at one time. A fabric brings its own tiles, map, histogram and tables of links.
struct Sheet {
  std::string title;
  std::string subtitle;
  std::vector<Tile> tiles;
  std::optional<report::FabricView> view;
  std::optional<EthernetView> ethernet;  // in place of `view`
  std::vector<Plot> plots;
  std::vector<PageTable> tables;
};

/// Several sheets get a menu. There must be at least one.
std::string html_page(const std::vector<Sheet>& sheets);

/// Opens the file at once, so that a bad path shows before a long job. An empty path asks for no page.
class PageFile {
 public:
  explicit PageFile(const std::string& path) {
    if (!path.empty()) file_.emplace(path);
  }

  bool wanted() const { return file_.has_value(); }
  /// Returns the page's size in bytes.
  std::size_t write(const std::vector<Sheet>& sheets);

 private:
  std::optional<OutputFile> file_;
};

Sheet fabric_sheet(report::FabricView view);

/// What `weft report` prints.
Rendered render_page_written(const report::FabricView& view, const std::string& path, std::size_t bytes);

}  // namespace weft::page
