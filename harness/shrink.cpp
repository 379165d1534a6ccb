// Delta debugging (Zeller and Hildebrandt, 2002): drop ever smaller runs of each kind of part, and keep a cut
// if the failure stays. Every trial goes through the ordinary scenario reader and runner.
#include "harness/shrink.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "harness/ethernet/links_csv.hpp"
#include "harness/runner.hpp"
#include "harness/scenario_links.hpp"
#include "harness/shrink_runs.hpp"
#include "harness/shrink_walks.hpp"
#include "routing/plugin.hpp"
#include "sim/snmp/emulation.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/json_paths.hpp"
#include "support/log.hpp"
#include "support/output_folder.hpp"
#include "support/progress_timer.hpp"
#include "support/registry.hpp"
#include "topologies/format.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::harness {
namespace {

namespace fs = std::filesystem;

/// Renumbers `id` for the removal of `count` parts from position `first` on. False if it is one of them.
template <class Id>
bool survives(Id& id, std::size_t first, std::size_t count) {
  if (raw(id) < first) return true;
  if (raw(id) < first + count) return false;
  id = static_cast<Id>(raw(id) - count);
  return true;
}

/// Their cables go with them.
void cut_nodes(FabricDraft& draft, std::size_t first, std::size_t count) {
  cut_items(draft.nodes, first, count);
  IdVector<CableId, Cable> cables;
  for (Cable cable : draft.cables) {
    if (survives(cable.a.node, first, count) && survives(cable.b.node, first, count)) cables.push_back(cable);
  }
  draft.cables = std::move(cables);
  if (draft.origin && !survives(draft.origin->node, first, count)) draft.origin.reset();
}

void cut_devices(EthernetNetwork& network, std::size_t first, std::size_t count) {
  cut_items(network.devices, first, count);
  std::vector<EthernetLink> links;
  for (EthernetLink link : network.links) {
    if (survives(link.a.device, first, count) && survives(link.b.device, first, count)) links.push_back(link);
  }
  network.links = std::move(links);
}

/// Removes the switch ports that have no link.
void cut_idle_ports(EthernetNetwork& network) {
  std::map<EthernetDeviceId, std::map<std::uint32_t, EthernetPortRef*>> used;
  for (EthernetLink& link : network.links) {
    for (EthernetPortRef* end : {&link.a, &link.b}) used[end->device][end->port] = end;
  }
  for (const auto& [id, ends] : used) {
    EthernetDevice& device = network.devices[id];
    if (device.is_host()) continue;
    std::vector<EthernetPort> ports;
    for (const auto& [position, end] : ends) {
      end->port = ports.size();
      ports.push_back(device.ports[position]);
    }
    device.ports = std::move(ports);
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): the check follows a path that a null Json never takes.
struct Candidate {
  Json scenario;  // the stage that fails is the last
  FabricDraft fabric;

  Json& settings() { return scenario["stages"].back()["devices"]; }
  bool has_settings() const { return scenario["stages"].back().contains("devices"); }
  ScenarioSize size() const {
    return {scenario["stages"].size(),    fabric.nodes.size(),
            fabric.cables.size(),         fabric.ethernet.devices.size(),
            fabric.ethernet.links.size(), has_settings() ? scenario["stages"].back()["devices"].size() : 0};
  }
};

struct Failure {
  std::string kind;  // equal for failures that count as the same
  std::string text;
};

std::vector<Failure> failures_of(const StepReport& step) {
  std::vector<Failure> failures;
  for (const Check& check : step.checks) {
    if (check.passed || !check.found) continue;
    failures.push_back(
        {fmt::format("{}/{}/{}", step.name, check.expectation.figure, *check.found < check.expectation.value),
         step.name + ": " + to_string(check)});
  }
  if (step.outcome == Outcome::Failed && step.checks.empty())
    failures.push_back({step.name, step.name + ": " + step.problems.at(0)});
  return failures;
}

/// One entry for each quirk or number on each device, so that each can be cut alone.
Json single_settings(const snmp::EmulationSettings& settings) {
  Json list = Json::array();
  for (const snmp::DeviceSetting& own : settings.devices) {
    for (const std::string& quirk : own.quirks) list.push_back({{"match", own.match}, {"quirks", {quirk}}});
    if (own.aged) list.push_back({{"match", own.match}, {"aged", *own.aged}});
    if (own.loss) list.push_back({{"match", own.match}, {"loss", *own.loss}});
    if (own.delay_ms) list.push_back({{"match", own.match}, {"delay_ms", *own.delay_ms}});
  }
  return list;
}

class Shrinker {
 public:
  explicit Shrinker(const std::string& path) : path_(path) {
    const TextFile file = read_text_file(path);
    const Scenario scenario = read_scenario(parse_json(file));
    if (scenario.skip_reason) throw InputError(path, *scenario.skip_reason);
    best = {Json::parse(file.text, nullptr, true, true), scenario.load().draft()};
    best.scenario["fabric"] = "";
    Json& list = best.scenario["stages"];
    for (const StageKind& stage : list.is_null() ? stages() : std::span<const StageKind>()) {
      if (stage.by_default) list.push_back({{"stage", stage.name}});
    }
    const std::size_t stage_count = list.size();
    keep_first_failure();
    spell_out(scenario.seed);
    before = best.size();
    before.stages = stage_count;
  }

  void shrink() {
    attempt([](Candidate& trial) { cut_nodes(trial.fabric, 0, trial.fabric.nodes.size()); });
    for (std::size_t cuts = SIZE_MAX; std::exchange(cuts, cuts_) != cuts_;) {
      reduce([](const ScenarioSize& size) { return size.stages - 1; },
             [](Candidate& trial, auto first, auto count) {
               cut_items(trial.scenario["stages"], first, count);
             });
      reduce(&ScenarioSize::ethernet_devices, [](Candidate& trial, auto first, auto count) {
        cut_devices(trial.fabric.ethernet, first, count);
      });
      reduce(&ScenarioSize::device_settings,
             [](Candidate& trial, auto first, auto count) { cut_items(trial.settings(), first, count); });
      reduce(&ScenarioSize::ethernet_links, [](Candidate& trial, auto first, auto count) {
        cut_items(trial.fabric.ethernet.links, first, count);
      });
      reduce(&ScenarioSize::infiniband_nodes,
             [](Candidate& trial, auto first, auto count) { cut_nodes(trial.fabric, first, count); });
      reduce(&ScenarioSize::infiniband_cables,
             [](Candidate& trial, auto first, auto count) { cut_items(trial.fabric.cables, first, count); });
    }
    attempt([](Candidate& trial) { cut_idle_ports(trial.fabric.ethernet); });
  }

  Candidate best;
  Failure failure;
  ScenarioSize before;
  std::size_t trials = 0;

 private:
  /// Returns the last stage's failures. Its steps are named as if it stood alone, to keep their names.
  std::vector<Failure> run(const Candidate& candidate) {
    ++trials;
    const QuietLog quiet;
    Json last = candidate.scenario;
    last["stages"] = Json::array({candidate.scenario["stages"].back()});
    const Scenario alone = read_scenario(parse_json({path_, last.dump()}));
    Scenario scenario = read_scenario(parse_json({path_, candidate.scenario.dump()}));
    const std::size_t first = scenario.steps.size() - alone.steps.size();
    std::copy(alone.steps.begin(), alone.steps.end(), scenario.steps.begin() + first);
    scenario.load = [&] { return Fabric(candidate.fabric); };
    const ScenarioReport report = run_scenario(scenario);
    std::vector<Failure> failures;
    for (std::size_t step = first + 1; step < report.steps.size(); ++step)
      std::ranges::move(failures_of(report.steps[step]), std::back_inserter(failures));
    return failures;
  }

  void keep_first_failure() {
    const Json all = std::exchange(best.scenario["stages"], Json::array());
    Json& kept = best.scenario["stages"];
    for (const Json& stage : all) {
      kept.push_back(stage);
      if (const std::vector<Failure> found = run(best); !found.empty()) {
        failure = found.front();
        return;
      }
      if (stage["stage"] != "discover_ib")
        kept.erase(kept.size() - 1);  // no other stage leaves anything behind
    }
    throw JobFailure(fmt::format("{} fails no expectation, so there is nothing to shrink", path_));
  }

  /// Patterns, shares and mixed profiles would pick other devices in a smaller network.
  void spell_out(std::uint64_t seed) {
    Json& stage = best.scenario["stages"].back();
    const auto make_absolute = [&](Json& path) {  // the result may be written to another folder
      path = fs::absolute(path_in(parse_json({path_, path.dump()}))).string();
    };
    const auto kind = find_registered(stages(), stage["stage"].get<std::string>(), "stage").make();
    for (const Field& field : kind->fields()) {
      if (!stage.contains(field.key)) continue;
      for (Json& item : stage[field.key]) {  // or the value itself, if it is no list
        const bool is_path = field.names_file() && !stage[field.key].is_object();
        if (is_path || (field.form.kind == "ENGINE" && names_plugin(item.get<std::string>())))
          make_absolute(item);
      }
    }
    const auto locate_matrix = [&](Json& pattern) {
      static const RE2 with_file("(matrix:(?:.*,)?file=)([^,@]*)(.*)");
      std::string head, file, tail;
      if (!RE2::FullMatch(pattern.get<std::string>(), with_file, &head, &file, &tail)) return;
      pattern = head + fs::absolute(fs::path(path_).parent_path() / file).string() + tail;
    };
    if (stage.contains("pattern")) locate_matrix(stage["pattern"]);
    if (stage.contains("jobs")) std::for_each(stage["jobs"].begin(), stage["jobs"].end(), locate_matrix);
    if (!best.has_settings()) return;
    const snmp::EmulationSettings settings{
        .seed = stage.value("seed", seed),
        .devices = snmp::read_device_settings(parse_json({path_, best.settings().dump()}))};
    best.settings() = single_settings(snmp::spelled_out(best.fabric.ethernet, settings));
  }

  bool attempt(const std::function<void(Candidate&)>& cut) {
    Candidate trial = best;
    cut(trial);
    if (progress_timer_.is_due()) {
      progress(fmt::format("{} trials: {} InfiniBand nodes and {} Ethernet devices left", trials,
                           best.fabric.nodes.size(), best.fabric.ethernet.devices.size()));
    }
    for (Failure& found : run(trial)) {
      if (found.kind != failure.kind) continue;
      best = std::move(trial);
      failure = std::move(found);
      return true;
    }
    return false;
  }

  void reduce(const std::function<std::size_t(const ScenarioSize&)>& parts,
              const std::function<void(Candidate&, std::size_t, std::size_t)>& cut) {
    const bool any = cut_runs([&] { return parts(best.size()); },
                              [&](std::size_t first, std::size_t count) {
                                return attempt([&](Candidate& trial) { cut(trial, first, count); });
                              });
    cuts_ += any ? 1 : 0;
  }

  std::string path_;
  std::size_t cuts_ = 0;
  ProgressTimer progress_timer_;
};

std::string shrunk_description(const std::string& path, const std::string& failure) {
  return fmt::format("Shrunk from {}: {}", fs::path(path).filename().string(), failure);
}

/// A stage that reads walks needs neither the fabric nor the stages before it.
Shrunk shrink_recorded(const Shrinker& shrinker, const eth::RecordedCheck& check, const std::string& path,
                       const std::string& output) {
  const fs::path folder = fs::path(output).replace_extension(".walks");
  const fs::path links = check.links.empty() ? "" : fs::path(output).replace_extension(".links.csv");
  Json scenario = shrinker.best.scenario;
  scenario.erase("fabric");
  scenario["stages"] = Json::array({scenario["stages"].back()});
  OutputSet outputs;
  OutputFile& scenario_file = outputs.open(output);
  ShrunkWalks small =
      shrink_walks(check, read_scenario(parse_json({path, scenario.dump()})).steps[0].step.expectations);
  scenario["description"] = shrunk_description(path, small.failure);
  scenario["stages"][0]["walks"] = folder.filename().string();
  if (!links.empty()) {
    scenario["stages"][0]["links"] = links.filename().string();
    outputs.add(links.string(), eth::links_csv(small.links));
  }
  scenario_file.write(json_text(scenario));
  std::error_code absent;
  for (const fs::directory_entry& earlier : fs::directory_iterator(folder, absent)) {
    if (earlier.path().extension() == ".snmprec") outputs.remove(earlier.path());
  }
  snmp::WalkFolder walks(folder);
  for (const snmp::Walk& walk : small.walks) walks.add(walk);
  outputs.commit();
  walks.commit();
  small.before.stages = shrinker.before.stages;
  return {small.failure, small.before, small.after, small.trials, output, "", folder, links};
}

}  // namespace

Shrunk shrink_scenario(const std::string& path, const std::string& output) {
  Shrinker shrinker(path);
  const JsonValue stage = parse_json({path, shrinker.best.scenario["stages"].back().dump()});
  if (const auto check = recorded_check_of(stage)) return shrink_recorded(shrinker, *check, path, output);
  if (stage.at("stage").text() == "discover_ib" && stage.find("links")) {
    throw JobFailure(fmt::format(
        "{}: any smaller fabric would miss links of the file; `weft run` names those that differ", path));
  }
  const fs::path fabric_path = fs::path(output).replace_extension(".fabric.json");
  OutputSet outputs;
  OutputFile& scenario_file = outputs.open(output);
  OutputFile& fabric_file = outputs.open(fabric_path.string());
  shrinker.shrink();
  Json& scenario = shrinker.best.scenario;
  scenario["fabric"] = fabric_path.filename().string();
  scenario["description"] = shrunk_description(path, shrinker.failure.text);
  scenario_file.write(json_text(scenario));
  fabric_file.write(formats::write_fabric(Fabric(shrinker.best.fabric), "json"));
  outputs.commit();
  return {shrinker.failure.text, shrinker.before, shrinker.best.size(),
          shrinker.trials,       output,          fabric_path.string()};
}

}  // namespace weft::harness
