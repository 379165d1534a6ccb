// The "discover_eth" stage: emulates the management network's agents, discovers it and scores the result.

#include <algorithm>

#include <fmt/format.h>

#include "harness/request_fields.hpp"
#include "harness/stage.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/error.hpp"
#include "support/json_paths.hpp"

namespace weft::harness {
namespace {

struct Plan {
  eth::DiscoverySetup setup;
  std::string links_file;  // another tool's result, scored in place of discovery
  std::string without_rule;
  std::string without_quirk;
};

std::vector<Figure> figures_of(const eth::Score& score, const eth::DiscoveryRun& run) {
  std::vector<Figure> figures = figures_of(score);
  const auto hidden = std::ranges::count(run.topology.segments, true, &eth::Segment::hidden_switch);
  figures.insert(figures.end(),
                 {{"hidden_switches", hidden, "Unmanaged switches inferred"},
                  {"conflicts", run.topology.conflicts.size(), "Contradictions between sources"},
                  {"agents", run.collection.walks.size(), "Agents that answered"},
                  {"requests", run.collection.requests, "Requests sent"}});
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

class DiscoverEth : public Stage {
  Fields fields() override {
    eth::DiscoverySetup& setup = plan_.setup;
    const JsonReader devices = [&](const JsonValue& list) {
      setup.emulation.devices = snmp::read_device_settings(list);
    };
    const JsonReader rules = [&](const JsonValue& given) {
      given.is_text() ? setup.rules.read_file(path_in(given)) : setup.rules.read(given);
    };
    const Fields own{
        {"devices", devices, "How the agents stray, device by device", {.schema = "device_settings"}},
        {"broadcasters", &setup.emulation.broadcasters, "Stations that every switch has heard"},
        {"rules", rules, "A rules file, or its content", {.kind = "FILE", .schema = "rules_or_path"}},
        disable_field(disabled_),
        inventory_field(setup.inventory),
        {"snmp", &version_, "The version to poll with", {.choices = {"v1", "v2c", "v3"}}},
        {"crawl",
         &crawl_,
         "Start from the last agent alone, and follow neighbours or ARP entries too",
         {.choices = {"no", "neighbours", "arp"}}},
        links_field(plan_.links_file),
        {"without",
         [this](const JsonValue& given) { read_without(given); },
         "Run again without a rule and, if a quirk is named, without either",
         {.schema = "without"}}};
    return own + fields_of(agents_) + fields_of(setup.collect.limits);
  }

  std::vector<Figure> figures() const override {
    std::vector<Figure> all = figures_of({}, {});
    all.emplace_back("faults_without_rule", 0, "The faults once the rule in 'without' is off");
    all.emplace_back("faults_without_either", 0, "The faults once its quirk is off too");
    return all;
  }

  std::vector<Step> plan(const JsonValue& entry) const override {
    Step step{"discover eth",
              figures_of({}, {}),
              {expect_equal("missing", 0), expect_equal("wrong", 0), expect_equal("undecided", 0),
               expect_equal("duplicates", 0), expect_equal("wrong_vlans", 0)},
              [plan = completed(entry)](StepContext& context) { return discover(context, plan); }};
    if (!plan_.without_rule.empty()) {
      step.name += " needs " + plan_.without_rule;
      step.figures.emplace_back("faults_without_rule", 0);
      step.expectations.push_back({"faults_without_rule", Comparison::AtLeast, 1.0});
    }
    if (!plan_.without_quirk.empty()) {
      step.figures.emplace_back("faults_without_either", 0);
      step.expectations.push_back(expect_equal("faults_without_either", 0));
    }
    return {step};
  }

  void read_without(const JsonValue& without) {
    without.allow_keys({"rule", "quirk"});
    std::vector<std::string_view> names;
    for (const eth::Rule* rule : plan_.setup.rules.active()) names.emplace_back(rule->name);
    plan_.without_rule = names[without.at("rule").choice(names)];
    if (const auto quirk = without.find("quirk"))
      plan_.without_quirk = quirk->registered(snmp::quirks()).name;
  }

  Plan completed(const JsonValue& entry) const {
    Plan plan = plan_;
    eth::DiscoverySetup& setup = plan.setup;
    try {
      for (const std::string& rule : disabled_) setup.rules.disable(rule);
    } catch (const InputError& error) {
      entry.at("disable").fail(error.what());
    }
    if (agents_ != AgentOptions{})
      std::ranges::move(emulation_settings(agents_, 1).devices, std::back_inserter(setup.emulation.devices));
    setup.collect.crawl = eth::crawl_named(crawl_);
    if (version_ == "v1") setup.collect.credentials[0].version = snmp::Version::V1;
    if (version_ == "v3") {
      setup.collect.credentials[0] = {.version = snmp::Version::V3,
                                      .user = "emulated",
                                      .auth_password = "emulated-auth",
                                      .priv_password = "emulated-priv"};
    }
    return plan;
  }

  Plan plan_;
  AgentOptions agents_;
  std::vector<std::string> disabled_;
  std::string version_ = "v2c";
  std::string crawl_ = "no";
};

}  // namespace

std::unique_ptr<Stage> discover_eth_stage() { return std::make_unique<DiscoverEth>(); }

}  // namespace weft::harness
