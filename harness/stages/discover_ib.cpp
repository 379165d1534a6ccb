// The "discover_ib" stage: emulates the fabric, discovers it, scores the result and hands it on to routing.

#include <fmt/format.h>

#include "harness/ib/discovery_run.hpp"
#include "harness/stage.hpp"
#include "support/error.hpp"

namespace weft {
namespace {

std::vector<std::string> read_faults(const JsonValue& list) {
  std::vector<std::string> faults;
  for (const JsonValue& item : list.items()) {
    faults.push_back(item.text());
    try {
      ib::check_fault(faults.back());
    } catch (const InputError& error) {
      item.fail(error.what());
    }
  }
  return faults;
}

StepResult discover(StepContext& context, ib::EmulatorOptions emulation,
                    const ib::DiscoveryOptions& options) {
  emulation.seed = context.seed;
  const ib::DiscoveryRun run = ib::discover_emulated(context.truth, emulation, options);
  const Fabric& found = run.found.fabric;
  const ib::Score& score = *run.score;
  context.discovered = ib::with_structure(found, context.truth);
  return {{{"missing", score.missing.size()},
           {"wrong", score.wrong.size()},
           {"undecided", score.undecided.size()},
           {"cut_off", score.cut_off},
           {"gaps", run.found.gaps.size()},
           {"nodes", found.nodes().size()},
           {"cables", found.cables().size()},
           {"requests", run.found.requests.sent},
           {"retries", run.found.requests.retried}},
          fmt::format("{} nodes, {} cables; {} missing, {} wrong, {} undecided",
                      fmt::group_digits(found.nodes().size()), fmt::group_digits(found.cables().size()),
                      score.missing.size(), score.wrong.size(), score.undecided.size()),
          list_first("missing", score.missing) + list_first("wrong", score.wrong) +
              list_first("undecided", score.undecided)};
}

}  // namespace

std::vector<Step> plan_discover_ib(const StageSettings& settings) {
  settings.allow_keys({"via", "attach", "sm", "faults", "retries", "in_flight", "timeout_ms"});
  ib::EmulatorOptions emulation = ib::emulation_for_discovery;
  ib::DiscoveryOptions options{.via = "sweep"};
  if (const auto via = settings.find("via"); via && via->choice({"sweep", "sa"}) == 1) options.via = "sa";
  if (const auto attach = settings.find("attach")) emulation.attach = attach->text();
  if (const auto sm = settings.find("sm")) emulation.no_manager = !sm->boolean();
  if (const auto faults = settings.find("faults")) emulation.faults = read_faults(*faults);
  if (const auto retries = settings.find("retries"))
    options.requests.retries = retries->integer(0U, ib::max_retries);
  if (const auto window = settings.find("in_flight"))
    options.requests.in_flight = window->integer(1U, ib::max_in_flight);
  if (const auto timeout = settings.find("timeout_ms"))
    options.requests.timeout_ms = timeout->integer(1U, ib::max_timeout_ms);
  return {{"discover ib " + options.via,
           {"missing", "wrong", "undecided", "cut_off", "gaps", "nodes", "cables", "requests", "retries"},
           {expect_equal("missing", 0), expect_equal("wrong", 0), expect_equal("undecided", 0)},
           [emulation, options](StepContext& context) { return discover(context, emulation, options); }}};
}

}  // namespace weft
