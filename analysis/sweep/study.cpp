// Runs share the intact routing of their fabric and engine, and are otherwise independent. They run in
// parallel and each is parallel inside; isolation keeps a waiting thread from starting a second run, so
// memory holds one routing a thread.
#include "analysis/sweep/study.hpp"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <set>

#include <boost/crc.hpp>
#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "analysis/cable_values.hpp"
#include "analysis/request_fields.hpp"
#include "analysis/routing_change.hpp"
#include "analysis/verdict_figures.hpp"
#include "routing/formats/routing_files.hpp"
#include "routing/groups/grouping.hpp"
#include "routing/peers.hpp"
#include "routing/plugin.hpp"
#include "routing/repair/carry_over.hpp"
#include "routing/repair/repair.hpp"
#include "sim/traffic/flows.hpp"
#include "support/cancellation.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/spec.hpp"
#include "topologies/failures.hpp"
#include "topologies/format.hpp"
#include "topologies/load.hpp"

namespace weft::sweep {

/// Weft's version and a digest of the engines' sources, which cmake/engine_version.cmake writes.
extern const char* const built_in_engine_version;

namespace {

std::size_t population(const Fabric& fabric, FailureKind kind) {
  const bool links = kind == FailureKind::Links || kind == FailureKind::OneLink;
  return links ? fabric.graph().channels().size() / 2 : fabric.graph().switch_count();
}

std::set<std::size_t> failure_counts(const Fabric& fabric, FailureKind kind,
                                     const std::vector<std::string>& levels) {
  const std::string flag = fmt::format("--fail-{}", to_string(kind));
  std::set<std::size_t> counts;
  for (const std::string& level : levels) {
    const Spec spec(fabric.name(), fmt::format("{}={}", flag, level));
    const std::size_t count = spec.part_of(flag, population(fabric, kind));
    if (count > 0) counts.insert(count);
    if (count == 0 && level.find_first_of("123456789") != std::string::npos)
      warn(fmt::format("{}: {} of its {} rounds down to none", fabric.name(), level, to_string(kind)));
  }
  return counts;
}

void refuse_repeats(const std::vector<std::string>& names, std::string_view kind) {
  if (names.empty()) throw InputError(fmt::format("a sweep needs at least one {}", kind));
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1)
      throw InputError(fmt::format("{} '{}' is given twice", kind, name));
  }
}

/// Runs are labelled with their fabric's name, so fabrics that share a name are renamed to their arguments.
std::vector<Fabric> load_with_distinct_names(const std::vector<std::string>& arguments,
                                             std::vector<Fabric> fabrics) {
  while (fabrics.size() < arguments.size()) fabrics.push_back(load_infiniband(arguments[fabrics.size()]));
  std::multiset<std::string> names;
  for (const Fabric& fabric : fabrics) names.insert(fabric.name());
  for (std::size_t i = 0; i < fabrics.size(); ++i) {
    if (names.count(fabrics[i].name()) == 1) continue;
    FabricDraft draft = fabrics[i].draft();
    draft.name = arguments[i];
    fabrics[i] = Fabric(std::move(draft));
  }
  return fabrics;
}

std::string describe_link(const Fabric& fabric, ChannelId id) {
  const analysis::DirectionId direction = analysis::direction_of(fabric, id);
  const PortRef a = sender(fabric, direction), b = receiver(fabric, direction);
  return describe(fabric.node(a.node), a.port) + " - " + describe(fabric.node(b.node), b.port);
}

void count_changes(const Fabric& damaged, const ForwardingTables& before, const ForwardingTables& after,
                   Run& run) {
  std::uint64_t entries = 0;
  for (const Endpoint& endpoint : damaged.graph().endpoints()) {
    for (const Lid lid : endpoint.lids()) {
      const auto old_ports = before.toward(lid), new_ports = after.toward(lid);
      for (std::size_t i = 0; i < old_ports.size(); ++i)
        run.changed_entries += old_ports[i] != new_ports[i] ? 1 : 0;
      entries += old_ports.size();
    }
  }
  if (entries > 0)
    run.changed_share = static_cast<double>(run.changed_entries) / static_cast<double>(entries);
}

/// Of random permutations among all hosts.
double throughput_of(const Fabric& fabric, const Routing& routing, std::uint64_t seed) {
  constexpr unsigned samples = 10;
  traffic::Job job;
  for (const EndpointId id : fabric.graph().endpoints().ids()) {
    if (fabric.graph().endpoints()[id].is_host()) job.hosts.push_back(id);
  }
  if (job.hosts.size() < 2) return 0;
  job.pattern = traffic::make_pattern(Spec("permutation"),
                                      {static_cast<traffic::Rank>(job.hosts.size()), samples, seed});
  const traffic::Network network(fabric, routing, {.through_fabric = true, .seed = seed});
  return simulate_flows(network, std::span(&job, 1), {.bound = false}).jobs[0].max_min.throughput.mean;
}

std::string version_of(const std::string& engine) {
  if (names_plugin(engine)) return plugin_version(engine);
  const Peer* peer = peer_of(engine);
  return peer == nullptr ? built_in_engine_version
                         : fmt::format("{} {}", built_in_engine_version, peer->version());
}

/// Of a plain file, or of the files that a routing is read from in a folder.
std::string digest_of_input(const Field& field, const std::string& path) {
  if (field.key == "tables" && std::filesystem::is_directory(path)) {
    std::vector<std::string> files = dumps::find_routing_files(path).tables;
    std::ranges::copy(dumps::files_beside_tables(path), std::back_inserter(files));
    std::string digests;
    for (const std::string& file : files) digests += digest_of_file(file);
    return digests;
  }
  if (!std::filesystem::is_regular_file(path))
    throw InputError(path, "a sweep that is kept in a folder must read this again; give a plain file");
  return digest_of_file(path);
}

}  // namespace

Fields fields_of(StudyRequest& request) {
  const Fields own{
      {"FABRIC", &request.fabrics, "Fabric files or specs"},
      analysis::engines_field(request.engines),
      {"fail_links",
       &request.fail_links,
       "Counts, or shares such as 2%, of switch cables that fail at random",
       {.kind = "COUNT", .commas = true}},
      {"fail_switches",
       &request.fail_switches,
       "Counts, or shares, of switches that fail at random",
       {.kind = "COUNT", .commas = true}},
      {"single_failures",
       &request.single_failures,
       "Fail each in turn, and rank them",
       {.kind = "KIND", .choices = {"links", "switches"}, .commas = true}},
      {"keep_connected", &request.keep_connected, "Skip random failures that would split the fabric"},
      {"repair", &request.repair,
       "Also repair each engine's routing of the intact fabric, and judge the change-overs"},
      {"tables", &request.tables, "Also repair these tables of the intact fabric", {"PATH"}},
      {"seeds",
       &request.seeds,
       "Draws of failures at each level, with seeds from --seed on",
       {.range = {1, 100'000}}},
      analysis::seed_field(request.seed),
      {"bisections",
       &request.bisections,
       "Random bisections to measure bandwidth over, in each run",
       {.range = {1, max_bisections}}}};
  return own + fields_of(request.routing);
}

unsigned Run::verdicts_held() const {
  return std::ranges::count(
      std::array{std::optional(deadlock_free), deadlock_free_connections, deadlock_free_level0}, true);
}

std::string Run::deadlock_freedom() const {
  if (!deadlock_free_connections || !deadlock_free_level0)
    return deadlock_free ? "on own SLs; otherwise unknown" : "NO";
  return weft::to_string(all_or_none({deadlock_free, *deadlock_free_connections, *deadlock_free_level0}));
}

Study::Study(StudyRequest request) : request_(std::move(request)) {
  refuse_repeats(request_.fabrics, "fabric");
  refuse_repeats(request_.engines, "engine");
  for (const std::string& engine : request_.engines) {
    find_engine(engine);
    methods_.push_back({engine, engine});
    if (request_.repair) methods_.push_back({engine + "+repair", engine, true});
  }
  if (!request_.tables.empty()) {
    if (request_.fabrics.size() > 1) throw InputError("--tables are those of one fabric; give only that one");
    methods_.push_back({"tables+repair", request_.engines.front(), true, true});
  }
  for (const Fabric& fabric : load_with_distinct_names(request_.fabrics, request_.loaded)) {
    subjects_.push_back({fabric, analysis::engine_options(fabric, request_.routing, {}), cases_for(fabric)});
    run_count_ += subjects_.back().cases.size() * methods_.size();
    if (run_count_ > max_runs)
      throw InputError(fmt::format("the sweep has more than the limit of {} runs", max_runs));
  }
  if (request_.tables.empty()) return;
  const Fabric& fabric = subjects_.front().fabric;
  EngineOptions& options = subjects_.front().options;
  Routing& tables = tables_.emplace(analysis::read_earlier_routing(fabric, request_.tables, {}).routing);
  // Their repairs get new groups, so the intact tables get theirs in the same way.
  if (!options.forwarding && tables.forwarding != ForwardingMode::Static)
    options.forwarding = tables.forwarding;
  add_port_groups(fabric, GroupRule::Balanced, options.forwarding.value_or(ForwardingMode::Static), options,
                  tables);
}

std::vector<Study::Case> Study::cases_for(const Fabric& fabric) const {
  std::vector<Case> cases;
  const auto add_seeds = [&](FailureKind kind, std::size_t count) {
    damage(fabric, {kind, count, request_.seed});  // throws if so many cannot fail
    for (unsigned i = 0; i < request_.seeds && cases.size() <= max_runs; ++i)
      cases.push_back({kind, count, request_.seed + i});
  };
  add_seeds(FailureKind::None, 0);
  for (const std::size_t count : failure_counts(fabric, FailureKind::Links, request_.fail_links))
    add_seeds(FailureKind::Links, count);
  for (const std::size_t count : failure_counts(fabric, FailureKind::Switches, request_.fail_switches))
    add_seeds(FailureKind::Switches, count);

  const SwitchGraph& graph = fabric.graph();
  if (std::ranges::count(request_.single_failures, "links") > 0) {
    for (const ChannelId id : graph.channels().ids()) {
      if (id < graph.channels()[id].reverse)
        cases.push_back({FailureKind::OneLink, 1, request_.seed, raw(id)});
    }
  }
  if (std::ranges::count(request_.single_failures, "switches") > 0 && graph.switch_count() > 1) {
    for (const SwitchId id : graph.switches())
      cases.push_back({FailureKind::OneSwitch, 1, request_.seed, raw(id)});
  }
  return cases;
}

Fabric Study::damage(const Fabric& fabric, const Case& what) const {
  if (what.failure == FailureKind::OneLink)
    return without(fabric, {},
                   {cable_of(analysis::direction_of(fabric, static_cast<ChannelId>(what.element)))});
  if (what.failure == FailureKind::OneSwitch)
    return without(fabric, {fabric.graph().node_of(static_cast<SwitchId>(what.element))}, {});
  return with_failures(fabric, {.links = what.failure == FailureKind::Links ? what.failed : 0,
                                .switches = what.failure == FailureKind::Switches ? what.failed : 0,
                                .seed = what.seed,
                                .keep_connected = request_.keep_connected});
}

std::string Study::fingerprint() const {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> sum;
  const auto add = [&](const std::string& text) { sum.process_bytes(text.c_str(), text.size() + 1); };
  for (const Subject& subject : subjects_) add(formats::write_fabric(subject.fabric, "json"));
  StudyRequest request = request_;
  request.fabrics.clear();
  for (const Field& field : fields_of(request)) {
    for (const std::string& word : field.words())
      add(field.key + '=' + (field.names_file() ? digest_of_input(field, word) : word));
  }
  return fmt::format("{:016x}", sum.checksum());
}

std::string Study::engine_versions() const {
  std::vector<std::string> versions;
  versions.reserve(request_.engines.size());
  for (const std::string& engine : request_.engines) versions.push_back(engine + ' ' + version_of(engine));
  return fmt::format("{}", fmt::join(versions, ", "));
}

Run Study::run_case(const Subject& subject, const Method& method, const Case& what,
                    const Routing* intact) const {
  const Fabric& fabric = subject.fabric;
  Run run{.fabric = fabric.name(),
          .engine = method.name,
          .failure = what.failure,
          .failed = what.failed,
          .seed = what.seed};
  if (what.failed > 0)
    run.failed_share =
        static_cast<double>(what.failed) / static_cast<double>(population(fabric, what.failure));
  if (what.failure == FailureKind::OneLink)
    run.element = describe_link(fabric, static_cast<ChannelId>(what.element));
  if (what.failure == FailureKind::OneSwitch)
    run.element = describe(fabric.node(static_cast<SwitchId>(what.element)));

  const Fabric damaged = damage(fabric, what);
  if (intact == nullptr) return run;
  std::optional<Routing> changed;
  if (what.failed > 0) {
    Routing before = carry_over(fabric, *intact, damaged);
    before.forwarding = intact->forwarding;
    const Engine& engine = find_engine(method.engine);
    try {
      const bool judges_change = request_.repair || tables_;
      Repair result = method.repairs  ? repair(damaged, before, engine, subject.options)
                      : judges_change ? replace(damaged, before, engine, subject.options)
                                      : Repair{route(damaged, engine, subject.options)};
      if (judges_change)
        run.change_over_safe = verify_change_over(damaged, before, result.routing, result.change_over).safe();
      count_changes(damaged, before.tables, result.routing.tables, run);
      changed = std::move(result.routing);
    } catch (const JobFailure& failure) {
      run.error = failure.what();
      return run;
    }
  }

  const Verdict verdict = verify(damaged, changed ? *changed : *intact, {what.seed, request_.bisections});
  const std::uint64_t hosts = fabric.graph().host_count();
  run.ebb = verdict.ebb.mean;
  run.ebb_margin = verdict.ebb.margin;
  run.lanes = verdict.lanes;
  run.deadlock_free = verdict.deadlock_free();
  run.deadlock_free_connections = verdict.deadlock_free(LevelUse::Connections);
  run.deadlock_free_level0 = verdict.deadlock_free(LevelUse::Level0);
  run.max_load = verdict.max_load;
  run.max_load_bound = verdict.bound.load;
  run.max_load_gap = analysis::load_gap(verdict);
  if (subject.options.forwarding || verdict.forwarding != ForwardingMode::Static) {
    run.forwarding = to_string(verdict.forwarding);
    run.max_even_split_load = verdict.max_even_split.load;
    run.throughput = throughput_of(damaged, changed ? *changed : *intact, what.seed);
  }
  run.lost_pairs = hosts * (hosts - 1) - (verdict.host_pairs - verdict.unreachable);
  return run;
}

void Study::run(const std::function<bool(std::size_t)>& wanted,
                const std::function<void(const Run&)>& finished) const {
  std::size_t first = 0;
  std::mutex reporting;
  for (const Subject& subject : subjects_) {
    for (const Method& method : methods_) {
      std::vector<std::size_t> pending;
      for (std::size_t i = 0; i < subject.cases.size(); ++i) {
        if (wanted(first + i)) pending.push_back(i);
      }
      std::optional<Routing> intact;
      std::string refusal;
      try {
        if (!pending.empty())
          intact = method.reads_tables ? tables_
                                       : route(subject.fabric, find_engine(method.engine), subject.options);
      } catch (const JobFailure& failure) {
        refusal = fmt::format("on the intact fabric: {}", failure.what());
      }
      const auto run_one = [&](std::size_t at) {
        Run run = tbb::this_task_arena::isolate([&] {
          return run_case(subject, method, subject.cases[pending[at]], intact ? &*intact : nullptr);
        });
        run.number = first + pending[at];
        if (!intact) run.error = refusal;
        const std::lock_guard lock(reporting);
        finished(run);
      };
      tbb::parallel_for(std::size_t{0}, pending.size(), run_one, tbb::simple_partitioner());
      stop_if_cancelled();
      first += subject.cases.size();
    }
  }
}

}  // namespace weft::sweep
