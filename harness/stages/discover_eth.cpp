// The "discover_eth" stage: emulates the management network's agents, discovers it and scores the result.
// With "walks", it reads those instead, and scores the result against a file of expected links.

#include <algorithm>

#include <fmt/format.h>

#include "discovery/ethernet/plugin.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "harness/ethernet/recorded_check.hpp"
#include "harness/request_fields.hpp"
#include "harness/scenario_links.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/error.hpp"
#include "support/json_paths.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::harness {
namespace {

struct Plan {
  eth::DiscoverySetup setup;
  std::string
      links_file;  // another tool's result, scored in place of discovery; with walks, the expected links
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
                        list_first("duplicate", score.repeated) + list_first("undecided", score.undecided)};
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

class DiscoverEth : public SiteStage {
 public:
  std::optional<eth::RecordedCheck> recorded_check(const JsonValue& entry) const {
    if (walks_.empty()) return std::nullopt;
    return eth::RecordedCheck{walks_, plan_.links_file, partial_, completed(entry).setup.rules};
  }

  Fields fields() override {
    eth::DiscoverySetup& setup = plan_.setup;
    const JsonReader devices = [&](const JsonValue& list) {
      setup.emulation.devices = snmp::read_device_settings(list);
    };
    const JsonReader later = [](const JsonValue&) {};  // these may name a plug-in's rules
    Fields links = eth::expected_links_fields(plan_.links_file, partial_);
    field_of(links, "links").help =
        "A CSV file of the links that the walks must give, or else of another tool's";
    field_of(links, "partial").form.needs.emplace_back("walks");
    const Fields rules{
        {"walks", &walks_, "Recorded walks to read, in place of the fabric", {"PATH"}},
        eth::plugins_field(plugins_),
        {"rules", later, "A rules file, or its content", {.kind = "FILE", .schema = "rules_or_path"}},
        disable_field(disabled_)};
    const Fields emulation{
        {"devices", devices, "How the agents stray, device by device", {.schema = "device_settings"}},
        {"broadcasters", &setup.emulation.broadcasters, "Stations that every switch has heard"},
        inventory_field(setup.inventory),
        {"snmp", &version_, "The version to poll with", {.choices = {"v1", "v2c", "v3"}}},
        {"crawl",
         &crawl_,
         "Start from the last agent alone, and follow neighbours or ARP entries too",
         {.choices = {"no", "neighbours", "arp"}}},
        {"without",
         later,
         "Run again without a rule and, if a quirk is named, without either",
         {.schema = "without"}}};
    return rules + links +
           excluding("walks", emulation + fields_of(agents_) + fields_of(setup.collect.limits));
  }

 private:
  bool needs_fabric() const override { return walks_.empty(); }

  std::optional<LinkRecorder> recorder(const JsonValue& entry) const override {
    if (walks_.empty() || plan_.links_file.empty()) return std::nullopt;
    return LinkRecorder{
        plan_.links_file, [check = *recorded_check(entry)](const StepContext&) {
          return eth::topology_csv(eth::infer_topology(snmp::read_walks(check.walks), check.rules));
        }};
  }

  std::vector<Figure> figures() const override {
    std::vector<Figure> all = figures_of({}, {});
    all.emplace_back("faults_without_rule", 0, "The faults once the rule in 'without' is off");
    all.emplace_back("faults_without_either", 0, "The faults once its quirk is off too");
    for (Figure& figure : eth::recorded_result({}, 0, eth::LinkComparison()).figures) {
      if (std::ranges::count(all, figure.name, &Figure::name) == 0) all.push_back(std::move(figure));
    }
    return all;
  }

  static Step recorded_step(const eth::RecordedCheck& check, const JsonValue& entry) {
    const bool listed = !check.links.empty();
    if (!listed && !entry.find("expect") && !entry.find("fails"))
      entry.fail("a stage with 'walks' tests nothing unless it has 'links' or 'expect'");
    Step step{
        "discover eth",
        eth::recorded_result({}, 0, listed ? std::optional(eth::LinkComparison()) : std::nullopt).figures,
        {},
        [check](StepContext& context) { return eth::run_recorded(check, context.for_page); }};
    if (listed)
      step.expectations = {expect_equal("missing", 0), expect_equal("wrong", 0),
                           expect_equal("duplicates", 0)};
    return step;
  }

  std::vector<Step> plan(const JsonValue& entry) const override {
    if (const auto check = recorded_check(entry)) return {recorded_step(*check, entry)};
    const Plan plan = completed(entry);
    Step step{"discover eth",
              figures_of({}, {}),
              {expect_equal("missing", 0), expect_equal("wrong", 0), expect_equal("undecided", 0),
               expect_equal("duplicates", 0), expect_equal("wrong_vlans", 0)},
              [plan](StepContext& context) { return discover(context, plan); }};
    if (!plan.without_rule.empty()) {
      step.name += " needs " + plan.without_rule;
      step.figures.emplace_back("faults_without_rule", 0);
      step.expectations.push_back({"faults_without_rule", Comparison::AtLeast, 1.0});
    }
    if (!plan.without_quirk.empty()) {
      step.figures.emplace_back("faults_without_either", 0);
      step.expectations.push_back(expect_equal("faults_without_either", 0));
    }
    return {step};
  }

  static void read_without(const JsonValue& without, Plan& plan) {
    without.allow_keys({"rule", "quirk"});
    std::vector<std::string_view> names;
    for (const eth::Rule* rule : plan.setup.rules.active()) names.emplace_back(rule->name);
    plan.without_rule = names[without.at("rule").choice(names)];
    if (const auto quirk = without.find("quirk")) plan.without_quirk = quirk->registered(snmp::quirks()).name;
  }

  Plan completed(const JsonValue& entry) const {
    Plan plan = plan_;
    eth::DiscoverySetup& setup = plan.setup;
    try {
      for (const std::string& path : plugins_) eth::load_rule_plugin(path, setup.rules);
    } catch (const InputError& error) {
      entry.at("plugins").fail(error.what());
    }
    if (const auto given = entry.find("rules"))
      given->is_text() ? setup.rules.read_file(path_in(*given)) : setup.rules.read(*given);
    if (const auto without = entry.find("without")) read_without(*without, plan);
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
  std::string walks_;
  bool partial_ = false;
  std::vector<std::string> plugins_;
  AgentOptions agents_;
  std::vector<std::string> disabled_;
  std::string version_ = "v2c";
  std::string crawl_ = "no";
};

}  // namespace

std::optional<eth::RecordedCheck> recorded_check_of(const JsonValue& entry) {
  if (!entry.find("walks")) return std::nullopt;
  DiscoverEth stage;
  read_fields(entry, stage.fields(), keys_of_every_stage);
  return stage.recorded_check(entry);
}

std::unique_ptr<Stage> discover_eth_stage() { return std::make_unique<DiscoverEth>(); }

}  // namespace weft::harness
