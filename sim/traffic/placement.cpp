#include "sim/traffic/placement.hpp"

#include <algorithm>
#include <cstring>

#include "sim/traffic/collectives/machine.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "topologies/machines.hpp"
#include "topologies/scanner.hpp"

namespace weft::traffic {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t max_listed_hosts = max_unicast_lid;
constexpr std::size_t max_name_bytes = 255;

[[noreturn]] void refuse_list(std::string_view part, std::string_view fault) {
  throw InputError(fmt::format("host list: '{:.80}' {}", part, fault));
}

void limit_count(std::string_view part, std::uint64_t count) {
  if (count > max_listed_hosts) refuse_list(part, fmt::format("goes past {} hosts", max_listed_hosts));
}

/// What stands between brackets: "01-03,7". Numbers are as wide as the first of their range.
Names expand_ranges(std::string_view ranges) {
  Names numbers;
  Scanner fields(ranges);
  do {
    const std::size_t before = fields.rest().size();
    const auto first = fields.take_number();
    const std::size_t width = before - fields.rest().size();
    const auto last = fields.take("-") ? fields.take_number() : first;
    if (!first || !last || *last < *first || width > 18)
      refuse_list(ranges, "is not a list of rising ranges, such as 01-16,20");
    limit_count(ranges, *last - *first);
    for (auto n = *first; n <= *last; ++n) numbers.push_back(fmt::format("{:0{}}", n, width));
    limit_count(ranges, numbers.size());
  } while (fields.take(","));
  if (!fields.rest().empty()) refuse_list(ranges, "is not a list of rising ranges, such as 01-16,20");
  return numbers;
}

bool naturally_before(const std::string& a, const std::string& b) {
  return ::strverscmp(a.c_str(), b.c_str()) < 0;
}

}  // namespace

std::size_t Job::append_flows(const Network& network, std::size_t phase, std::vector<Flow>& flows) const {
  const std::vector<Transfer> transfers = pattern.phase(phase);
  std::size_t end = flows.size();
  flows.resize(end + transfers.size());
  for (const Transfer& transfer : transfers) {
    const Flow& flow = flows[end] = {hosts[transfer.from], hosts[transfer.to], transfer.volume};
    end += network.machine_of(flow.source) != network.machine_of(flow.destination) ? 1 : 0;
  }
  const std::size_t inside = flows.size() - end;
  flows.resize(end);
  return inside;
}

Job make_job(const Spec& pattern, const InnerDomains& machines, std::vector<EndpointId> ports,
             unsigned samples, std::uint64_t seed) {
  const GpuLayout layout(machines, ports);
  const auto ranks = static_cast<Rank>(layout.gpus.size());
  if (ranks < 2) pattern.fail(fmt::format("needs 2 ranks, and has {}", ranks));
  std::vector<EndpointId> hosts = in_blocks(ports, machines.model().ranks_per_port);
  Job job{pattern.name(),
          make_pattern(pattern, {ranks, samples, seed, &layout, &machines.network().fabric(), hosts}),
          std::move(ports)};
  if (job.pattern.collective) return job;
  if (layout.ports_per_rank > 1) pattern.fail("only a collective can use several ports for each rank");
  job.hosts = std::move(hosts);
  return job;
}

std::vector<EndpointId> in_blocks(std::span<const EndpointId> ports, std::size_t ranks_per_port) {
  std::vector<EndpointId> ranks;
  for (const EndpointId port : ports) ranks.insert(ranks.end(), ranks_per_port, port);
  return ranks;
}

std::vector<MachinePorts> by_machine(const Network& network, std::span<const EndpointId> ports) {
  std::vector<MachinePorts> all;
  for (const EndpointId port : ports) {
    if (all.empty() || network.machine_of(all.back()[0]) != network.machine_of(port)) all.emplace_back();
    all.back().push_back(port);
  }
  return all;
}

Names expand_host_list(std::string_view list) {
  Names all;
  Names growing{""};
  for (std::size_t at = 0; at <= list.size(); ++at) {
    const char next = at < list.size() ? list[at] : ',';
    if (std::string_view(", \t\r\n").find(next) != std::string_view::npos) {
      if (!growing.front().empty()) all.insert(all.end(), growing.begin(), growing.end());
      limit_count(list, all.size());
      growing = {""};
    } else if (next == '[') {
      const std::size_t close = list.find(']', at);
      if (close == std::string_view::npos) refuse_list(list.substr(at), "lacks its ']'");
      const Names numbers = expand_ranges(list.substr(at + 1, close - at - 1));
      limit_count(list, growing.size() * numbers.size());
      Names longer;
      for (const std::string& stem : growing) {
        for (const std::string& number : numbers) longer.push_back(stem + number);
      }
      growing = std::move(longer);
      at = close;
    } else {
      for (std::string& name : growing) name += next;
    }
    if (growing.front().size() > max_name_bytes)
      refuse_list(growing.front(), fmt::format("is longer than {} bytes", max_name_bytes));
  }
  if (all.empty()) refuse_list(list, "names no host");
  return all;
}

HostPool::HostPool(const Fabric& fabric, std::optional<std::uint64_t> shuffle_seed, unsigned ports_per_host)
    : fabric_(fabric), taken_(fabric.graph().endpoints().size()) {
  const auto& endpoints = fabric.graph().endpoints();
  std::map<Guid, std::vector<EndpointId>> by_adapter;
  for (const EndpointId id : endpoints.ids()) {
    if (endpoints[id].is_host()) by_adapter[fabric.node(endpoints[id].port.node).guid].push_back(id);
  }
  const auto description = [&](EndpointId id) -> const std::string& {
    return fabric.node(endpoints[id].port.node).description;
  };
  std::vector<Machine> all = machines(fabric.draft());
  std::ranges::sort(all, naturally_before, &Machine::name);
  if (shuffle_seed) {
    std::mt19937_64 random(*shuffle_seed);
    seeded_shuffle(all, random);
  }
  for (const Machine& machine : all) {
    std::vector<EndpointId> own;
    for (const Guid adapter : machine.adapters) {
      own.insert(own.end(), by_adapter[adapter].begin(), by_adapter[adapter].end());
      machine_of_[adapter] = machine.name;
    }
    if (own.empty()) continue;
    std::ranges::sort(own, [&](EndpointId a, EndpointId b) {
      return description(a) == description(b) ? endpoints[a].port < endpoints[b].port
                                              : naturally_before(description(a), description(b));
    });
    for (const EndpointId id : own) by_name_[std::string(trimmed(description(id)))].push_back(id);
    if (ports_per_host > 0 && own.size() > ports_per_host) own.resize(ports_per_host);
    ports_.insert(ports_.end(), own.begin(), own.end());
    by_name_[machine.name] = std::move(own);
  }
}

std::size_t HostPool::free_count() const {
  return std::ranges::count_if(ports_, [&](EndpointId id) { return !taken_[id]; });
}

std::vector<EndpointId> HostPool::take(std::size_t count) {
  if (count > free_count())
    throw InputError(fmt::format("{} ranks need as many host ports; {} are free", count, free_count()));
  std::vector<EndpointId> chosen;
  for (const EndpointId id : ports_) {
    if (taken_[id] || chosen.size() == count) continue;
    taken_[id] = true;
    chosen.push_back(id);
  }
  return chosen;
}

/// The one machine whose name is this with a domain added, or with the domain removed.
std::optional<std::string> HostPool::machine_but_for_domain(const std::string& name) const {
  const std::string host(without_domain(name));
  if (host != name) return by_name_.contains(host) ? std::optional(host) : std::nullopt;
  std::optional<std::string> found;
  for (auto at = by_name_.lower_bound(name + '.'); at != by_name_.end() && at->first.starts_with(name + '.');
       ++at) {
    if (without_domain(at->first) != name || at->first.find(' ') != std::string::npos) continue;
    if (found) return std::nullopt;
    found = at->first;
  }
  return found;
}

/// The key of `by_name_` that a name stands for, or else the name itself.
std::string HostPool::full_name(const std::string& name) {
  if (by_name_.contains(name)) return name;
  if (!names_) names_.emplace(fabric_.draft());
  if (std::ranges::none_of(names_->find(name),
                           [&](NodeId id) { return fabric_.node(id).kind == NodeKind::Adapter; }))
    return name.find(' ') == std::string::npos ? machine_but_for_domain(name).value_or(name) : name;
  const std::span<const NodeId> nodes = names_->node_or_machine(name);
  const Node& first = fabric_.node(nodes[0]);
  if (first.kind != NodeKind::Adapter) return name;
  const std::string& machine = machine_of_.at(first.guid);
  const bool one_adapter = (guid_in(name) || name.find(' ') != std::string::npos) &&
                           !machine.ends_with(to_string(first.guid).substr(2));
  return one_adapter ? std::string(trimmed(first.description)) : machine;
}

std::vector<EndpointId> HostPool::take(const std::string& name) {
  const auto found = by_name_.find(full_name(name));
  if (found == by_name_.end()) {
    auto near = by_name_.lower_bound(name);
    if (near == by_name_.end()) near = by_name_.begin();
    throw InputError(fmt::format("the fabric has no cabled host called '{}'{}", name,
                                 by_name_.empty() ? "" : fmt::format("; one is called '{}'", near->first)));
  }
  for (const EndpointId id : found->second) {
    if (taken_[id])
      throw InputError(fmt::format("host '{}' is named twice; ranks cannot share a port", name));
    taken_[id] = true;
  }
  return found->second;
}

}  // namespace weft::traffic
