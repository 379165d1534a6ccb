#include "discovery/ethernet/collector.hpp"

#include <algorithm>
#include <deque>
#include <list>
#include <mutex>

#include <fmt/format.h>

#include "discovery/ethernet/crawl.hpp"
#include "discovery/ethernet/incomplete_tables.hpp"
#include "discovery/ethernet/visit.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/progress_timer.hpp"

namespace weft::eth {
namespace {

using namespace snmp;

class Collector {
 public:
  Collector(const CollectOptions& options, const RuleSet& rules)
      : options_(options),
        setup_{options.limits, rules.tolerances(), {options.credentials.begin(), options.credentials.end()}},
        rules_(rules) {
    for (const Endpoint& target : options.targets) enqueue(target);
  }

  Collection run() && {
    std::list<Visit> visits;
    for (ProgressTimer progress_timer; !queue_.empty() || !visits.empty();) {
      for (; !queue_.empty() && visits.size() < setup_.limits.concurrency; queue_.pop_front()) {
        visits.emplace_back(queue_.front(), setup_);
      }
      std::vector<Session*> sessions;
      for (Visit& visit : visits) {
        if (visit.session() != nullptr) sessions.push_back(visit.session());
      }
      Session::wait(sessions);
      for (Visit& visit : visits) {
        visit.advance();
        if (visit.session() == nullptr) finish(visit);
      }
      std::erase_if(visits, [](const Visit& visit) { return visit.session() == nullptr; });
      if (progress_timer.is_due()) {
        progress(fmt::format("polled {} of {} addresses", known_.size() - queue_.size() - visits.size(),
                             known_.size()));
      }
    }
    return std::move(*this).result();
  }

 private:
  /// The one way into the queue, and so the one check of the scope.
  void enqueue(const Endpoint& endpoint) {
    if (!options_.scope.contains(endpoint.address)) {
      out_of_scope_.insert(endpoint.address);
    } else if (known_.size() < max_targets && known_.insert(endpoint).second) {
      queue_.push_back(endpoint);
    }
  }

  void finish(Visit& visit) {
    const Endpoint& endpoint = visit.endpoint;
    result_.requests += visit.requests;
    for (std::string& problem : visit.problems) problems_.emplace(endpoint, std::move(problem));
    if (!visit.walk) {
      result_.silent.push_back(endpoint);
      for (auto [at, end] = options_.fallbacks.equal_range(endpoint); at != end; ++at) enqueue(at->second);
      return;
    }
    for (const InetAddress& address : addresses_to_crawl(*visit.walk, options_.crawl, rules_))
      enqueue({address, endpoint.port});
    if (!visit.engine_id.empty()) engines_[visit.engine_id].insert(endpoint);
    if (visit.incomplete) incomplete_.push_back(endpoint);
    walks_.emplace(endpoint, std::move(*visit.walk));
  }

  /// The address, with the port if another port was polled there too.
  std::string label_of(const Endpoint& endpoint) const {
    const bool alone = std::next(known_.lower_bound({endpoint.address, 0})) ==
                       known_.upper_bound({endpoint.address, UINT16_MAX});
    return alone ? to_string(endpoint.address) : to_string(endpoint);
  }

  void name_shared_engines() {
    for (const auto& [engine, endpoints] : engines_) {
      if (endpoints.size() == 1) continue;
      std::set<std::string> devices;
      SharedEngine shared{"0x" + to_hex(engine)};
      for (const Endpoint& endpoint : endpoints) {
        devices.insert(identity_of(walks_.at(endpoint)));
        shared.agents.push_back(label_of(endpoint));
      }
      if (devices.size() == 1) continue;
      result_.problems.push_back(
          fmt::format("{}: these agents share the SNMPv3 engine ID {}, so they were polled in turn",
                      fmt::join(shared.agents, ", "), shared.engine_id));
      result_.shared_engines.push_back(std::move(shared));
    }
  }

  Collection result() && {
    name_shared_engines();
    for (const auto& [endpoint, problem] : problems_)
      result_.problems.push_back(label_of(endpoint) + ": " + problem);
    for (auto& [endpoint, walk] : walks_) {
      walk.label = label_of(endpoint);
      result_.walks.push_back(std::move(walk));
    }
    std::set<std::string> incomplete;
    for (const Endpoint& endpoint : incomplete_) incomplete.insert(label_of(endpoint));
    drop_incomplete_twins(result_.walks, incomplete, result_.problems);
    result_.out_of_scope.assign(out_of_scope_.begin(), out_of_scope_.end());
    std::sort(result_.silent.begin(), result_.silent.end());
    return std::move(result_);
  }

  const CollectOptions& options_;
  VisitSetup setup_;
  const RuleSet& rules_;
  std::deque<Endpoint> queue_;
  std::set<Endpoint> known_;
  std::set<InetAddress> out_of_scope_;
  std::map<Endpoint, Walk> walks_;
  std::vector<Endpoint> incomplete_;
  std::multimap<Endpoint, std::string> problems_;
  std::map<std::string, std::set<Endpoint>> engines_;
  Collection result_;
};

}  // namespace

Collection collect(const CollectOptions& options, const RuleSet& rules) {
  for (const Endpoint& target : options.targets) {
    if (!options.scope.contains(target.address))
      throw InputError(fmt::format("the target {} is outside the scope", to_string(target)));
  }
  if (options.credentials.empty() || options.limits.concurrency == 0) {
    throw InputError("polling needs a credential, and a concurrency of at least 1");
  }
  static std::mutex net_snmp;
  const std::lock_guard lock(net_snmp);
  reserve_sockets(options.limits.concurrency);
  return Collector(options, rules).run();
}

}  // namespace weft::eth
