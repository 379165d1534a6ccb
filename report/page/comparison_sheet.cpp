#include "report/page/sheets.hpp"

namespace weft::page {

Sheet comparison_sheet(const Fabric& fabric, const std::vector<analysis::Contender>& contenders) {
  report::FabricView view{fabric};
  for (const analysis::Contender& contender : contenders)
    view.routings.push_back({contender.name, contender.view, contender.failure});
  return map_sheet(std::move(view));
}

}  // namespace weft::page
