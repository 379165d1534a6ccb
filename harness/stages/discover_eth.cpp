// The "discover_eth" stage: emulates the management network's agents, discovers it and scores the result.

#include <algorithm>

#include <fmt/format.h>

#include "harness/ethernet/discovery_run.hpp"
#include "harness/stage.hpp"
#include "sim/snmp/quirk.hpp"

namespace weft {
namespace {

struct Plan {
  eth::DiscoverySetup setup;
  std::string links_file;  // another tool's result, scored in place of discovery
  std::string without_rule;
  std::string without_quirk;
};

std::vector<Figure> figures_of(const eth::Score& score, const eth::DiscoveryRun& run) {
  std::vector<Figure> figures;
  for_each_figure(score, [&](const char* name, auto value) { figures.emplace_back(name, value); });
  figures.insert(
      figures.end(),
      {{"hidden_switches", std::ranges::count(run.topology.segments, true, &eth::Segment::hidden_switch)},
       {"conflicts", run.topology.conflicts.size()},
       {"agents", run.collection.walks.size()},
       {"requests", run.collection.requests}});
  return figures;
}

std::size_t faults_of(const EthernetNetwork& truth, const eth::DiscoverySetup& setup) {
  const eth::Score score = *eth::discover_emulated(truth, setup).score;
  return score.faults() + (setup.inventory ? score.separate_bmcs : 0);
}

StepResult discover(const StepContext& context, Plan plan) {
  const EthernetNetwork& truth = context.truth.ethernet();
  eth::DiscoverySetup& setup = plan.setup;
  setup.emulation.seed = context.seed;
  const eth::DiscoveryRun run =
      plan.links_file.empty()
          ? eth::discover_emulated(truth, setup)
          : eth::DiscoveryRun{.score = eth::score_links_file(truth, setup.emulation, plan.links_file)};
  const eth::Score& score = *run.score;
  StepResult result{figures_of(score, run),
                    fmt::format("{} of {} links; {} missing, {} wrong, {} undecided",
                                fmt::group_digits(score.found), fmt::group_digits(score.expected),
                                score.missing.size(), score.wrong.size(), score.undecided.size()),
                    list_first("missing", score.missing) + list_first("wrong", score.wrong) +
                        list_first("wrong VLAN", score.wrong_vlans) +
                        list_first("undecided", score.undecided)};
  if (context.for_page) result.ethernet_score = std::make_shared<eth::Score>(score);
  if (plan.without_rule.empty()) return result;
  setup.rules.disable(plan.without_rule);
  const std::size_t faults = faults_of(truth, setup);
  result.figures.emplace_back("faults_without_rule", faults);
  result.summary += fmt::format("; {} faults without {}", faults, plan.without_rule);
  if (plan.without_quirk.empty()) return result;
  setup.emulation = snmp::spelled_out(truth, setup.emulation);
  for (snmp::DeviceSetting& setting : setup.emulation.devices) std::erase(setting.quirks, plan.without_quirk);
  result.figures.emplace_back("faults_without_either", faults_of(truth, setup));
  return result;
}

void read_polling(const StageSettings& settings, eth::CollectOptions& options) {
  if (const auto value = settings.find("snmp")) {
    const std::size_t choice = value->choice({"v1", "v2c", "v3"});
    if (choice == 0) options.credentials[0].version = snmp::Version::V1;
    if (choice == 2) {
      options.credentials[0] = {.version = snmp::Version::V3,
                                .user = "emulated",
                                .auth_password = "emulated-auth",
                                .priv_password = "emulated-priv"};
    }
  }
  if (const auto value = settings.find("crawl"))
    options.crawl = static_cast<eth::Crawl>(value->choice({"no", "neighbours", "arp"}));
  if (const auto value = settings.find("timeout_ms")) options.limits.timeout_ms = value->integer(1U, 60'000U);
  if (const auto value = settings.find("retries")) options.limits.retries = value->integer(0U, 100U);
  if (const auto value = settings.find("max_values")) options.limits.max_values = value->integer(1U);
}

Plan read_plan(const StageSettings& settings) {
  settings.allow_keys({"devices", "broadcasters", "rules", "inventory", "snmp", "crawl", "timeout_ms",
                       "retries", "max_values", "links", "without"});
  Plan plan;
  eth::DiscoverySetup& setup = plan.setup;
  if (const auto value = settings.find("devices"))
    setup.emulation.devices = snmp::read_device_settings(*value);
  if (const auto value = settings.find("broadcasters")) setup.emulation.broadcasters = value->integer();
  if (const auto value = settings.find("rules"))
    value->is_text() ? setup.rules.read_file(path_in(*value)) : setup.rules.read(*value);
  if (const auto value = settings.find("inventory")) setup.inventory = value->boolean();
  if (const auto value = settings.find("links")) plan.links_file = path_in(*value);
  read_polling(settings, setup.collect);
  if (const auto without = settings.find("without")) {
    without->allow_keys({"rule", "quirk"});
    std::vector<std::string_view> names;
    for (const eth::Rule* rule : setup.rules.active()) names.emplace_back(rule->name);
    plan.without_rule = names[without->at("rule").choice(names)];
    if (const auto quirk = without->find("quirk"))
      plan.without_quirk = quirk->registered(snmp::quirks()).name;
  }
  return plan;
}

}  // namespace

std::vector<Step> plan_discover_eth(const StageSettings& settings) {
  const Plan plan = read_plan(settings);
  Step step{"discover eth",
            {},
            {expect_equal("missing", 0), expect_equal("wrong", 0), expect_equal("undecided", 0),
             expect_equal("duplicates", 0), expect_equal("wrong_vlans", 0)},
            [plan](StepContext& context) { return discover(context, plan); }};
  for (const Figure& figure : figures_of({}, {})) step.figures.push_back(figure.name);
  if (!plan.without_rule.empty()) {
    step.name += " needs " + plan.without_rule;
    step.figures.emplace_back("faults_without_rule");
    step.expectations.push_back({"faults_without_rule", Comparison::AtLeast, 1.0});
  }
  if (!plan.without_quirk.empty()) {
    step.figures.emplace_back("faults_without_either");
    step.expectations.push_back(expect_equal("faults_without_either", 0));
  }
  return {step};
}

}  // namespace weft
