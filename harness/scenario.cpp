#include "harness/scenario.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "harness/scenario_links.hpp"
#include "support/error.hpp"
#include "support/json_paths.hpp"
#include "support/spelling.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

void merge_expectations(const JsonValue& expect, Step& step) {
  std::vector<std::string_view> known{"seconds"};
  for (const Figure& figure : step.figures) known.emplace_back(figure.name);
  for (const JsonValue& member : expect.members()) {
    const std::string_view figure = member.key();
    if (std::ranges::find(known, figure) == known.end()) {
      member.fail(fmt::format("'{}' has no figure '{:.80}'; {}", step.name, figure, suggest(figure, known)));
    }
    std::erase_if(step.expectations, [&](const Expectation& given) { return given.figure == figure; });
    std::ranges::move(read_expectations(member), std::back_inserter(step.expectations));
  }
}

std::optional<std::string> read_expected_failure(const JsonValue& entry) {
  const std::optional<JsonValue> fails = entry.find("fails");
  if (!fails || (!fails->is_text() && !fails->boolean())) return std::nullopt;
  if (entry.find("expect")) fails->fail("a stage that fails has no figures; remove 'expect' or 'fails'");
  return fails->is_text() ? fails->text() : "";
}

/// Reports tell steps apart by name.
void number_repeated_names(std::vector<ScenarioStep>& steps) {
  std::map<std::string, unsigned> uses{{"load", 1}};
  for (ScenarioStep& planned : steps) {
    const std::string given = planned.step.name;
    while (!uses.emplace(planned.step.name, 1).second)
      planned.step.name = fmt::format("{} ({})", given, ++uses[given]);
  }
}

void use_own_seed(std::uint64_t seed, Step& step) {
  step.run = [seed, run = std::move(step.run)](StepContext& context) {
    StepContext own = context;
    own.seed = seed;
    StepResult result = run(own);
    context.discovered = own.discovered;
    return result;
  };
}

void add_recorder(const harness::SiteStage& stage, const JsonValue& entry, Scenario& scenario) {
  std::optional<LinkRecorder> recorder = stage.recorder(entry);
  if (!recorder) return;
  if (const auto seed = entry.find("seed")) {
    recorder->links_csv = [seed = seed->integer<std::uint64_t>(),
                           find = recorder->links_csv](const StepContext& context) {
      return find({context.truth, seed});
    };
  }
  scenario.recorders.push_back(std::move(*recorder));
}

/// On a fabric with only Ethernet, a step that was asked for is an error, and a default one is skipped.
void guard_infiniband_step(bool by_default, Step& step) {
  step.run = [by_default, run = std::move(step.run)](StepContext& context) {
    if (by_default && context.truth.nodes().empty()) throw StepSkipped("the fabric has only Ethernet");
    require_infiniband(context.truth);
    return run(context);
  };
}

void add_stage(const JsonValue& entry, Scenario& scenario, bool by_default = false) {
  const std::span<const harness::StageKind> registry = harness::stages();
  const harness::StageKind kind = entry.at("stage").registered(registry);
  const std::unique_ptr<harness::Stage> stage = kind.make();
  read_fields(entry, stage->fields(), harness::keys_of_every_stage);
  const auto* site = dynamic_cast<const harness::SiteStage*>(stage.get());
  if (!scenario.has_fabric && (site == nullptr || site->needs_fabric()))
    entry.fail("this stage needs the scenario's 'fabric'; only a stage with 'walks' does without");
  std::vector<Step> steps = stage->plan(entry);
  if (site != nullptr) add_recorder(*site, entry, scenario);
  for (Step& step : steps) {
    if (kind.needs_infiniband) guard_infiniband_step(by_default, step);
    if (const auto seed = entry.find("seed")) use_own_seed(seed->integer<std::uint64_t>(), step);
    if (const auto expect = entry.find("expect")) merge_expectations(*expect, step);
    if (const auto name = entry.find("name")) {
      step.name = steps.size() == 1 ? name->text() : fmt::format("{}: {}", name->text(), step.name);
    }
    scenario.steps.push_back({std::move(step), read_expected_failure(entry)});
  }
}

void add_default_stages(Scenario& scenario) {
  for (const harness::StageKind& stage : harness::stages()) {
    if (stage.by_default)
      add_stage(parse_json({"", fmt::format(R"({{"stage": "{}"}})", stage.name)}), scenario, true);
  }
}

std::function<Fabric()> fabric_loader(const JsonValue& value) {
  const bool captured = value.text().starts_with('$');
  const std::string fabric = captured ? fs::absolute(path_in(value)).string() : value.text();
  const std::string folder = fs::path(value.file_name()).parent_path();
  return [=] {
    try {
      return load_fabric(fabric, folder);
    } catch (const InputError& error) {
      value.fail(error.what());
    }
  };
}

/// Runs `read`, and marks the scenario as skipped if that needs captures that are not there.
void read_or_skip(Scenario& scenario, const std::function<void()>& read) {
  try {
    read();
  } catch (const CapturesAbsent& absent) {
    scenario.skip_reason = absent.what();
  }
}

}  // namespace

Scenario read_scenario(const JsonValue& file) {
  if (file.find("format") || file.find("version")) file.require_format(scenario_format, scenario_version);
  file.allow_keys({"format", "version", "name", "description", "fabric", "seed", "stages"});
  Scenario scenario{fs::path(file.file_name()).stem(), file.file_name()};
  if (const auto name = file.find("name")) scenario.name = name->text();
  if (const auto description = file.find("description")) scenario.description = description->text();
  if (const auto seed = file.find("seed")) scenario.seed = seed->integer<std::uint64_t>();
  scenario.has_fabric = file.find("fabric") || !file.find("stages");
  if (scenario.has_fabric) {
    read_or_skip(scenario, [&] { scenario.load = fabric_loader(file.at("fabric")); });
  } else {
    scenario.load = [] { return Fabric(FabricDraft{.name = "no fabric"}); };
  }
  if (const auto list = file.find("stages")) {
    const std::vector<JsonValue> entries = list->items();
    if (entries.empty() || entries.size() > max_stages) {
      list->fail(fmt::format("{} stages; give 1 to {}, or leave the key out", entries.size(), max_stages));
    }
    for (const JsonValue& entry : entries) read_or_skip(scenario, [&] { add_stage(entry, scenario); });
  } else {
    add_default_stages(scenario);
  }
  number_repeated_names(scenario.steps);
  return scenario;
}

Scenario default_scenario(const std::string& fabric) {
  Scenario scenario{.name = fabric, .source = fabric, .load = [=] { return load_fabric(fabric); }};
  add_default_stages(scenario);
  return scenario;
}

}  // namespace weft
