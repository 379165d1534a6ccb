#include "analysis/nccl.hpp"

#include <algorithm>

#include "support/log.hpp"
#include "support/registry.hpp"

namespace weft::analysis {
namespace {

using traffic::MachinePorts;
using traffic::NcclTable;

std::uint64_t size_in(const std::string& text) {
  Scanner fields(text);
  const auto number = fields.take_number();
  const unsigned shift = fields.take("K") ? 10 : fields.take("M") ? 20 : fields.take("G") ? 30 : 0;
  if (!number || *number == 0 || *number > traffic::max_nccl_bytes >> shift || !fields.rest().empty()) {
    throw InputError(
        fmt::format("size '{:.40}': expected bytes such as 4096, 32M or 8G, from 1 to the limit of {}G", text,
                    traffic::max_nccl_bytes >> 30));
  }
  return *number << shift;
}

std::vector<NcclTable> planned_tables(const NcclRequest& request) {
  const std::uint64_t first = size_in(request.min_bytes);
  const std::uint64_t last = size_in(request.max_bytes);
  if (first > last)
    throw InputError(
        fmt::format("the first size, {}, is above the last, {}", request.min_bytes, request.max_bytes));
  std::vector<NcclTable> tables;
  const auto plan = [&](const traffic::NcclBenchmark& benchmark) {
    NcclTable& table = tables.emplace_back(NcclTable{&benchmark});
    for (std::uint64_t bytes = first; bytes <= last; bytes *= request.step_factor)
      table.rows.push_back({bytes});
  };
  if (request.benchmarks.empty()) std::ranges::for_each(traffic::nccl_benchmarks, plan);
  for (const std::string& name : request.benchmarks) {
    const auto* kind = std::ranges::find(traffic::nccl_benchmarks, name, &traffic::NcclBenchmark::pattern);
    plan(kind != traffic::nccl_benchmarks.end()
             ? *kind
             : find_registered(traffic::nccl_benchmarks, name.ends_with("_perf") ? name : name + "_perf",
                               "benchmark"));
  }
  return tables;
}

/// Puts the tables of logs on the fabric.
class LogPlacer {
 public:
  LogPlacer(const traffic::Network& network, const NcclRequest& request)
      : network_(network),
        request_(request),
        offered_(by_machine(network, placed_ports(network.fabric(), request.workload, 0))),
        pool_(network.fabric(), std::nullopt, request.workload.ports_per_host) {}

  std::vector<traffic::NcclRun> runs_in(const std::vector<std::string>& paths) const {
    std::vector<traffic::NcclRun> runs;
    for (const std::string& path : paths) {
      for (const NcclTable& table : traffic::read_nccl_output(read_text_file(path)))
        runs.push_back({table, model_of(table)});
    }
    return runs;
  }

 private:
  /// The log's own machines if the fabric has them all and no list is given; else the first that are offered.
  std::vector<MachinePorts> machines_of(const NcclTable& table) const {
    std::vector<MachinePorts> named;
    traffic::HostPool pool = pool_;
    for (const traffic::NcclHost& host : table.hosts) {
      if (request_.workload.hosts.empty() && pool.has(host.name)) named.push_back(pool.take(host.name));
    }
    if (named.size() == table.hosts.size()) return named;
    if (!named.empty()) {
      warn(fmt::format(
          "{}: the fabric has only {} of the log's {} machines, so its first ones stand in for all",
          table.origin, named.size(), table.hosts.size()));
    }
    if (table.hosts.size() > offered_.size())
      throw InputError(table.origin,
                       fmt::format("measured on {} machines, but only {} are there to place it on",
                                   table.hosts.size(), offered_.size()));
    return {offered_.begin(), offered_.begin() + table.hosts.size()};
  }

  traffic::NcclModel model_of(const NcclTable& table) const {
    const std::vector<MachinePorts> machines = machines_of(table);
    traffic::MachineModel model = request_.machine;
    for (std::size_t i = 0; i < machines.size() && model.ports_per_rank == 1; ++i) {
      const std::size_t sharing = (table.hosts[i].ranks + machines[i].size() - 1) / machines[i].size();
      model.ranks_per_port = std::max<unsigned>(model.ranks_per_port, sharing);
    }
    const std::size_t widest = std::ranges::max(table.hosts, {}, &traffic::NcclHost::ranks).ranks;
    model.ranks_per_port = std::min<std::size_t>({model.ranks_per_port, widest, traffic::max_gpu_sharing});
    std::vector<EndpointId> ports;
    for (std::size_t i = 0; i < machines.size(); ++i) {
      const std::size_t ranks = table.hosts[i].ranks;
      if (ranks % model.ranks_per_port != 0 || model.ports_for(ranks) > machines[i].size()) {
        throw InputError(table.origin,
                         fmt::format("the {} ranks of machine {} cannot be spread evenly over its {} ports",
                                     ranks, i + 1, machines[i].size()));
      }
      ports.insert(ports.end(), machines[i].begin(), machines[i].begin() + model.ports_for(ranks));
    }
    return {network_, ports, model, *table.benchmark, request_.features};
  }

  const traffic::Network& network_;
  const NcclRequest& request_;
  std::vector<MachinePorts> offered_;
  traffic::HostPool pool_;
};

void warn_of_full_links(const traffic::NcclFit& fit) {
  for (std::size_t i = 0; i < traffic::efficiency_kinds.size(); ++i) {
    const traffic::EfficiencyKind& kind = traffic::efficiency_kinds[i];
    if (fit.standard_errors[i] && fit.parameters.*kind.value == 1)
      warn(fmt::format(
          "the fit takes {} to its limit of 1; are the fabric's rates and --inner-gbps those of the log?",
          kind.name));
  }
}

}  // namespace

NcclStudy study_nccl(const Fabric& fabric, const NcclRequest& request) {
  NcclStudy study{
      .machine = request.machine, .parameters = request.parameters, .predictions = planned_tables(request)};
  const WorkloadRequest& workload = request.workload;
  const std::vector<EndpointId> ports =
      placed_ports(fabric, workload, request.machine.ports_for(workload.ranks));
  const SourcedRouting routing = routing_for(fabric, workload);
  const traffic::Network network = network_for(fabric, routing, workload);
  study.workload = workload_of(routing, workload, {});
  if (!request.fit.empty() || !request.against.empty()) {
    const LogPlacer placer(network, request);
    if (!request.fit.empty()) {
      study.fit = fit_nccl(placer.runs_in(request.fit), request.parameters);
      study.parameters = study.fit->parameters;
      warn_of_full_links(*study.fit);
    }
    study.against = nccl_errors(placer.runs_in(request.against), study.parameters);
  }
  for (NcclTable& table : study.predictions) {
    const traffic::NcclModel model(network, ports, request.machine, *table.benchmark, request.features);
    for (const MachinePorts& own : by_machine(network, ports))
      table.hosts.push_back({"", request.machine.ranks_on(own.size())});
    for (traffic::NcclRow& row : table.rows) row.time_us = model.predict(row.bytes, study.parameters);
  }
  return study;
}

}  // namespace weft::analysis
