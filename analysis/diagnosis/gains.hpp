// What a mend gains, found by making it and repairing the routing. A fresh routing would move so many routes
// that the effect of one cable would be lost among them.
#pragma once

#include "analysis/diagnosis/survey.hpp"
#include "routing/engine.hpp"

namespace weft::diagnosis {

class GainMeter {
 public:
  /// All must outlive it. The routing is first repaired for the fabric as it is, so that no mend is credited
  /// with what a repair alone would gain.
  GainMeter(const Survey& survey, const Routing& routing, const Engine& engine, const EngineOptions& options,
            std::uint64_t seed);

  static bool can_measure(const Finding& finding);
  Gain measure(const Finding& finding) const;
  /// Over all hosts. Mends that conflict with an earlier one are left out.
  Gain measure_all(const Findings& findings) const;

 private:
  struct State {
    Fabric fabric;
    Routing routing;
    IdVector<ChannelId, double> loads;
    std::map<PortRef, double> host_gbps;
  };

  Routing repaired(const Fabric& from, const Routing& routing, const Fabric& to) const;
  State measured(Fabric fabric, Routing routing) const;
  State after(const Mend& mend) const;
  std::vector<PortRef> hosts_affected_by(const std::vector<Cable>& cables) const;
  static Gain compare(const State& before, const State& after, const std::vector<Cable>& cables,
                      const std::vector<PortRef>& hosts);

  const Survey& survey_;
  const Routing& given_;
  const Engine& engine_;
  EngineOptions options_;
  std::uint64_t seed_;
  State present_;
};

}  // namespace weft::diagnosis
