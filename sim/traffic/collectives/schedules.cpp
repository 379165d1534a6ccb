// Returns the steady flows of the collectives that NCCL pipelines: all their links are busy at once, so each
// is one phase.
//
// NCCL gives every adapter of a domain a channel of its own, which carries an equal part of the data, passes
// all GPUs of the domain, and leaves on the rail on which it came. All domains must have the same channels,
// so the one with the fewest ports sets their number.

#include "sim/traffic/collectives/schedules.hpp"

#include <algorithm>
#include <bit>

namespace weft::traffic {
namespace {

/// A group as its channels see it.
struct Rails {
  Rails(const GpuLayout& layout, const RankGroup& group) : ranks(group.size()) {
    std::vector<std::vector<Rank>> ports;
    std::size_t fewest = SIZE_MAX;
    for (const DomainGpus& domain : by_domain(layout, group)) {
      std::vector<Rank>& own = ports.emplace_back();
      for (const MachineGpus& machine : domain) {
        for (const Gpu& gpu : machine) {
          for (Rank port = 0; port < layout.ports_per_rank; ++port) own.push_back(gpu.port + port);
        }
      }
      std::ranges::sort(own);
      own.erase(std::unique(own.begin(), own.end()), own.end());
      fewest = std::min(fewest, own.size());
      widest = std::max<double>(widest, gpu_count(domain));
    }
    domains = ports.size();
    members.resize(domains > 1 ? fewest : 0);
    for (std::size_t rail = 0; rail < members.size(); ++rail) {
      for (const std::vector<Rank>& own : ports) members[rail].push_back(own[rail]);
    }
  }

  double ranks;
  double widest = 0;  // the GPUs of the largest domain
  std::size_t domains = 0;
  std::vector<std::vector<Rank>> members;  // of each rail, a port in each domain
};

/// Gathers the transfers and the work of groups that run at once.
class OnePhase {
 public:
  /// `size` is a multiple of the operation's.
  void send(Rank from, Rank to, double size) { transfers_.push_back({from, to, size}); }
  void send_around(const std::vector<Rank>& ring, double size) {
    for (std::size_t i = 0; i < ring.size(); ++i) send(ring[i], ring[(i + 1) % ring.size()], size);
  }
  void add(const GpuWork& work) {
    // Switches shorten the operation only if they can serve every group.
    all_reduced_ = all_reduced_ && (work.sent == 0 || work.reduced > 0);
    work_ = {std::max(work_.sent, work.sent),
             all_reduced_ ? std::max(work_.reduced, work.reduced) : 0,
             std::max(work_.fabric_steps, work.fabric_steps),
             std::max(work_.inner_steps, work.inner_steps),
             work.is_tree,
             work.sends_direct};
  }

  Schedule finish() && {
    double mean = 0;
    for (const Transfer& transfer : transfers_) mean += transfer.volume / transfers_.size();
    for (Transfer& transfer : transfers_) transfer.volume /= mean;
    return {one_phase(std::move(transfers_)), mean, work_};
  }

 private:
  std::vector<Transfer> transfers_;
  GpuWork work_;
  bool all_reduced_ = true;
};

/// In a tree rooted at 0 whose leaves are the odd numbers, and in which neighbours in number are close.
std::size_t binary_parent(std::size_t node, std::size_t nodes) {
  const std::size_t lowest = std::size_t{1} << std::countr_zero(node);
  const std::size_t parent = (node - lowest) | 2 * lowest;
  return parent < nodes ? parent : node - lowest;
}

}  // namespace

std::vector<DomainGpus> by_domain(const GpuLayout& layout, const RankGroup& group) {
  std::vector<DomainGpus> domains;
  std::map<EndpointId, std::size_t> domain_places;
  std::map<EndpointId, std::size_t> machine_places;
  for (const Rank rank : group) {
    const Gpu& gpu = layout.gpus[rank];
    const auto [domain, new_domain] = domain_places.try_emplace(gpu.domain, domains.size());
    DomainGpus& machines = new_domain ? domains.emplace_back() : domains[domain->second];
    const auto [machine, new_machine] = machine_places.try_emplace(gpu.machine, machines.size());
    (new_machine ? machines.emplace_back() : machines[machine->second]).push_back(gpu);
  }
  return domains;
}

std::size_t gpu_count(const DomainGpus& domain) {
  std::size_t count = 0;
  for (const MachineGpus& machine : domain) count += machine.size();
  return count;
}

Schedule ring_schedule(const GpuLayout& layout, std::span<const RankGroup> groups, unsigned passes) {
  OnePhase phase;
  for (const RankGroup& group : groups) {
    const Rails rails(layout, group);
    const double size = passes * (rails.ranks - 1) / rails.ranks;
    for (const std::vector<Rank>& ring : rails.members) phase.send_around(ring, size / rails.members.size());
    phase.add({.sent = rails.widest > 1 ? size : 0,
               .reduced = passes == 2 && rails.domains == 1 ? 1 + 1 / rails.ranks : 0,
               .fabric_steps = passes * (rails.domains - 1.0),
               .inner_steps = passes * (rails.ranks - rails.domains)});
  }
  return std::move(phase).finish();
}

// Each of the two trees takes half of the data up and down again. The second is the first mirrored or, for an
// odd number of domains, shifted by one, so that the leaves of one are the inner nodes of the other (Sanders,
// Speck and Traff 2009). Inside a domain, the GPUs form a chain.
Schedule tree_schedule(const GpuLayout& layout, std::span<const RankGroup> groups) {
  OnePhase phase;
  for (const RankGroup& group : groups) {
    const Rails rails(layout, group);
    const std::size_t nodes = rails.domains;
    const auto twin = [&](std::size_t node) {
      return nodes % 2 == 0 ? nodes - 1 - node : (node + 1) % nodes;
    };
    std::vector<double> sent(nodes);
    for (std::size_t node = 1; node < nodes; ++node) {
      const std::size_t parent = binary_parent(node, nodes);
      for (const auto& [from, to] : {std::pair(node, parent),
                                     {parent, node},
                                     {twin(node), twin(parent)},
                                     {twin(parent), twin(node)}}) {
        sent[from] += 0.5;
        for (const std::vector<Rank>& rail : rails.members)
          phase.send(rail[from], rail[to], 0.5 / rails.members.size());
      }
    }
    phase.add(
        {.sent = rails.widest > 1 ? (2 * (rails.widest - 1) + std::ranges::max(sent)) / rails.widest : 0,
         .fabric_steps = 2.0 * std::bit_width(nodes - 1),
         .inner_steps = 2 * (rails.widest - 1),
         .is_tree = true});
  }
  return std::move(phase).finish();
}

// Each link of an aggregation tree carries the data once up and once down. So does a ring that walks around
// that tree, and a ring is made of flows between hosts, which can share links with those of other jobs.
Schedule sharp_schedule(const GpuLayout& layout, std::span<const RankGroup> groups) {
  OnePhase phase;
  for (const RankGroup& group : groups) {
    Rails rails(layout, group);
    for (std::vector<Rank>& rail : rails.members) {
      layout.sort_along_tree(rail);
      phase.send_around(rail, 1.0 / rails.members.size());
    }
    const double leaving = rails.domains > 1 ? 1 : 0;
    const bool shares = rails.widest > 1;
    phase.add({.sent = shares ? (2 * (rails.widest - 1) + leaving) / rails.widest : 0,
               .reduced = shares ? 1 + 1 / rails.widest : 0,
               .fabric_steps = 2 * leaving,
               .inner_steps = shares ? 2.0 : 0,
               .is_tree = true});
  }
  return std::move(phase).finish();
}

Schedule pipeline_schedule(const GpuLayout& layout, std::span<const RankGroup> groups) {
  OnePhase phase;
  for (const RankGroup& group : groups) {
    for (std::size_t stage = 0; stage < group.size(); ++stage) {
      const Gpu& from = layout.gpus[group[stage]];
      GpuWork work{.sends_direct = true};
      for (const std::size_t other : {stage - 1, stage + 1}) {
        if (other >= group.size()) continue;
        const Gpu& to = layout.gpus[group[other]];
        const bool inside = to.domain == from.domain;
        work.sent += inside ? 1 : 0;
        (inside ? work.inner_steps : work.fabric_steps) = 1;
        for (Rank port = 0; port < layout.ports_per_rank && !inside; ++port)
          phase.send(from.port + port, to.port + port, 1.0 / layout.ports_per_rank);
      }
      phase.add(work);
    }
  }
  return std::move(phase).finish();
}

}  // namespace weft::traffic
