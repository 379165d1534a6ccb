#include "analysis/comparison.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace weft::analysis {

std::vector<Contender> compare(const Fabric& fabric, const ComparisonRequest& request) {
  std::vector<const Engine*> chosen;
  chosen.reserve(request.engines.size());
  for (const std::string& name : request.engines) chosen.push_back(&find_engine(name));
  if (chosen.empty() && request.tables.empty()) {
    for (const Engine& engine : engines()) chosen.push_back(&engine);
  }
  const SiteLanes site = read_site_lanes(fabric, request.site);
  const EngineOptions options = engine_options(fabric, request.routing, site);
  const auto enter = [&](Contender& contender, const SourcedRouting& routing) {
    announce(fabric, "verifying");
    contender.checked = judge(fabric, routing, request.judging);
    if (request.for_page) contender.view = view_routing(fabric, routing.routing, *contender.checked);
  };

  // Tables are judged first, so that a bad file shows before the engines take their time.
  std::vector<Contender> contenders;
  for (const std::string& entry : request.tables) {
    const std::size_t equals = entry.find('=');
    const std::string name = entry.substr(0, equals);
    const std::string path = equals == std::string::npos ? entry : entry.substr(equals + 1);
    if (name.empty() || path.empty()) throw InputError(fmt::format("--tables '{}' is not NAME=PATH", entry));
    enter(contenders.emplace_back(Contender{name}), read_routing(fabric, {path}, site, options));
  }
  for (const Engine* engine : chosen) {
    Contender& contender = contenders.emplace_back(Contender{std::string(engine->name)});
    try {
      enter(contender, run_engine(fabric, *engine, options, site));
    } catch (const JobFailure& failure) {
      contender.failure = failure.what();
    }
  }
  std::rotate(contenders.begin(), contenders.begin() + std::ssize(request.tables), contenders.end());
  return contenders;
}

}  // namespace weft::analysis
