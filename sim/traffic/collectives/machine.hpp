// The GPUs of a job: their ports, their machines, and the inner network (NVLink) that joins them.
#pragma once

#include "sim/traffic/placement.hpp"

namespace weft::traffic {

constexpr unsigned max_gpu_sharing = 4096;  // for `ranks_per_port` and `ports_per_rank`

/// By default, each port has one GPU, and each machine has the NVLink of an H100 board.
struct MachineModel {
  unsigned ranks_per_port = 1;
  unsigned ports_per_rank = 1;  // if `ranks_per_port` is 1
  unsigned inner_size = 0;      // the GPUs in one domain of the inner network; 0 for one machine
  double inner_gbps = 3600;     // of one GPU, each way

  /// Throws InputError unless the ranks fill whole ports.
  std::size_t ports_for(std::size_t ranks) const;
  std::size_t ranks_on(std::size_t ports) const { return ports * ranks_per_port / ports_per_rank; }
};

/// Which machines share an inner network. A domain of several machines takes them in name order.
class InnerDomains {
 public:
  /// `network` must outlive it. Throws InputError unless whole machines fill a domain.
  InnerDomains(const Network& network, const MachineModel& model);

  const Network& network() const { return *network_; }
  const MachineModel& model() const { return model_; }
  /// One port of the host's domain, the same for all of them.
  EndpointId of(EndpointId host) const;

 private:
  const Network* network_;
  MachineModel model_;
  IdVector<EndpointId, EndpointId> by_machine_;  // empty if each machine is a domain
};

struct Gpu {
  Rank port = 0;  // the first of its ports, as an index among the job's
  EndpointId machine{};
  EndpointId domain{};
};

/// What the forwarding does with several connections between the same two ports.
enum class Spreading : std::uint8_t { OnePath, PathEach, AllPaths };

struct GpuLayout {
  /// Each GPU is alone in a machine with one port.
  explicit GpuLayout(Rank ranks);
  /// `hosts` are distinct ports. The network of `domains` must outlive the layout. Throws InputError if the
  /// ports of a machine do not divide among its GPUs, or past the limit on ranks.
  GpuLayout(const InnerDomains& domains, std::vector<EndpointId> hosts);

  /// Puts ports in the order in which a walk around the tree of their routes to the first one meets them.
  void sort_along_tree(std::vector<Rank>& ports) const;

  std::vector<Gpu> gpus;  // by rank
  unsigned ports_per_rank = 1;
  Spreading spreading = Spreading::OnePath;

 private:
  const Network* network_ = nullptr;
  std::vector<EndpointId> hosts_;
};

}  // namespace weft::traffic
