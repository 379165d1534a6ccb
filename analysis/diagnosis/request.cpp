#include "analysis/diagnosis/request.hpp"

#include <filesystem>

#include "analysis/counters/counter_fields.hpp"
#include "analysis/counters/pm_info.hpp"
#include "analysis/request_fields.hpp"
#include "topologies/capture_folder.hpp"
#include "topologies/load.hpp"

namespace weft::diagnosis {

Fields fields_of(Request& request) {
  Options& options = request.options;
  Thresholds& most = options.thresholds;
  std::vector<std::string> names;
  for (const KindInfo& kind : kinds()) names.emplace_back(kind.name);
  const FieldForm threshold{.range = {0, 1e12}};
  const Fields own{
      {"max_errors", &most.errors, "The most that an error counter may show, or rise by in an hour",
       threshold},
      {"max_discards", &most.discards, "The same for counters of discarded packets", threshold},
      {"max_link_downs", &most.link_downs, "The same for the times that a link went down", threshold},
      {"gains", &options.gains, "The most findings whose gain is measured; each takes a repair"},
      {"ignore",
       &options.ignored,
       "Leave out findings of these kinds",
       {.kind = "KIND", .choices = names, .commas = true}}};
  return analysis::fields_of(request.source) + analysis::fields_of(request.counters) + own;
}

void take_files_of(const std::string& fabric_file_or_spec, bool tables, Request& request) {
  const std::optional<std::string> path = fabric_path(fabric_file_or_spec);
  std::error_code unreadable;
  const bool is_folder = path && std::filesystem::is_directory(*path, unreadable);
  // A pipe cannot be read a second time.
  if (!is_folder && !(path && std::filesystem::is_regular_file(*path, unreadable))) return;
  if (request.counters.path.empty() && analysis::has_pm_info(read_text_file(capture_in(*path))))
    request.counters.path = capture_in(*path);
  if (is_folder && tables && request.source.tables.path.empty() &&
      !(files_ending_in(*path, ".fdbs").empty() && files_ending_in(*path, "lfts.dump").empty() &&
        files_ending_in(*path, ".far").empty()))
    request.source.tables.path = *path;
}

Inputs read_inputs(const Fabric& fabric, const Request& request) {
  const analysis::RoutingRequest& source = request.source;
  const Engine& engine = find_engine(source.engine);
  std::optional<analysis::Counters> counters = read_counters(fabric, request.counters);
  const analysis::SiteLanes site = read_site_lanes(fabric, source.site);
  const EngineOptions options = engine_options(fabric, source.routing, site);
  return {source.at_hand               ? read_or_route(fabric, source)
          : source.tables.path.empty() ? run_engine(fabric, engine, options, site)
                                       : read_routing(fabric, source.tables, site, options),
          engine, options, std::move(counters)};
}

}  // namespace weft::diagnosis
