// The "discover_ib" stage: emulates the fabric, discovers it, scores the result and hands it on to routing.

#include <algorithm>

#include <fmt/format.h>

#include "harness/capture_links.hpp"
#include "harness/ethernet/expected_links.hpp"
#include "harness/request_fields.hpp"
#include "harness/scenario_links.hpp"

namespace weft::harness {
namespace {

std::vector<Figure> figures_of(const ib::Score& score, const ib::Discovery* found) {
  const ib::RequestCounts requests = found != nullptr ? found->requests : ib::RequestCounts{};
  return {{"missing", score.missing.size(), "Links that were not found, and not reported as undecided"},
          {"wrong", score.wrong.size(), "Reported links that do not exist"},
          {"undecided", score.undecided.size(), "Links that were not found, and that discovery is unsure of"},
          {"cut_off", score.cut_off, "What was not found, and was out of reach through a link fault"},
          {"gaps", found != nullptr ? found->gaps.size() : 0, "Ports beyond which discovery could not see"},
          {"nodes", found != nullptr ? found->fabric.nodes().size() : 0, "Nodes found"},
          {"cables", found != nullptr ? found->fabric.cables().size() : 0, "Cables found"},
          {"requests", requests.sent, "Requests sent"},
          {"retries", requests.retried, "Requests sent again"}};
}

StepResult discover(StepContext& context, ib::EmulatorOptions emulation,
                    const ib::DiscoveryOptions& options) {
  emulation.seed = context.seed;
  const ib::DiscoveryRun run = ib::discover_emulated(context.truth, emulation, options);
  const Fabric& found = run.found.fabric;
  const ib::Score& score = *run.score;
  context.discovered = ib::with_structure(found, context.truth);
  return {figures_of(score, &run.found),
          fmt::format("{} nodes, {} cables; {} missing, {} wrong, {} undecided",
                      fmt::group_digits(found.nodes().size()), fmt::group_digits(found.cables().size()),
                      score.missing.size(), score.wrong.size(), score.undecided.size()),
          list_first("missing", score.missing) + list_first("wrong", score.wrong) +
              list_first("undecided", score.undecided)};
}

/// The file of expected links takes the place of the truth.
void score_against_links(const Fabric& found, const std::string& links, bool partial, StepResult& result) {
  const eth::Score score = score_cables(found, links, partial);
  std::erase_if(result.figures, [](const Figure& at) { return at.name == "missing" || at.name == "wrong"; });
  const std::vector<Figure> listed = eth::listed_figures(score);
  result.figures.insert(result.figures.begin(), listed.begin(), listed.end());
  result.summary = eth::listed_summary(score);
  result.details = eth::fault_lines(score) + result.details;
}

class DiscoverIb : public SiteStage {
  Fields fields() override {
    return Fields{{"via",
                   &options_.via,
                   "By directed routes, or from the subnet administrator's records",
                   {.choices = {"sweep", "sa"}}}} +
           fields_of(emulation_) + fields_of(options_.requests) +
           eth::expected_links_fields(links_, partial_);
  }

  std::vector<Figure> figures() const override {
    std::vector<Figure> all = figures_of({}, nullptr);
    for (Figure& figure : eth::listed_figures({})) {
      if (std::ranges::count(all, figure.name, &Figure::name) == 0) all.push_back(std::move(figure));
    }
    return all;
  }

  std::vector<Step> plan(const JsonValue& /*entry*/) const override {
    Step step{"discover ib " + options_.via,
              links_.empty() ? figures_of({}, nullptr) : figures(),
              {expect_equal("missing", 0), expect_equal("wrong", 0), expect_equal("undecided", 0)},
              [*this](StepContext& context) {
                StepResult result = discover(context, emulation_, options_);
                if (!links_.empty()) score_against_links(*context.discovered, links_, partial_, result);
                return result;
              }};
    if (!links_.empty()) step.expectations.push_back(expect_equal("duplicates", 0));
    return {step};
  }

  std::optional<LinkRecorder> recorder(const JsonValue& /*entry*/) const override {
    if (links_.empty()) return std::nullopt;
    return LinkRecorder{links_, [*this](StepContext context) {
                          discover(context, emulation_, options_);
                          return cables_csv(*context.discovered);
                        }};
  }

  std::string links_;
  bool partial_ = false;
  ib::EmulatorOptions emulation_ = ib::emulation_for_discovery;
  ib::DiscoveryOptions options_{.via = "sweep"};
};

}  // namespace

std::unique_ptr<Stage> discover_ib_stage() { return std::make_unique<DiscoverIb>(); }

}  // namespace weft::harness
