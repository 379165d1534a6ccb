#include "discovery/ethernet/collector.hpp"

#include <algorithm>
#include <deque>
#include <list>
#include <mutex>

#include "discovery/ethernet/column_walk.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/progress_timer.hpp"

namespace weft::eth {
namespace {

using namespace snmp;

struct Setup {
  const CollectOptions& options;
  Tolerances tolerances;
  std::vector<Login> logins;
};

/// The active VLANs of Cisco's table, less the four that it keeps for FDDI and Token Ring.
std::vector<std::uint32_t> vlan_contexts(const Mib& mib) {
  std::set<std::uint32_t> vlans;
  const Oid& column = info(Column::vtpVlanState).oid;
  for (std::size_t at = mib.upper_bound(column); at < mib.size() && starts_with(mib[at].name, column); ++at) {
    const std::uint32_t vlan = mib[at].name.back();
    if (mib[at].value.number == 1 && vlan <= max_vlan && (vlan < 1002 || vlan > 1005)) vlans.insert(vlan);
  }
  return {vlans.begin(), vlans.end()};
}

/// One agent's turn: find a credential that it takes, walk it, then walk its VLANs.
class Visit {
 public:
  Visit(Endpoint agent, const Setup& setup)
      : endpoint(agent), setup_(setup), room_(setup.options.limits.max_values) {
    greet();
  }

  Endpoint endpoint;
  std::optional<Walk> walk;  // set once the agent has answered
  std::vector<std::string> problems;
  std::uint64_t requests = 0;

  /// Null when the visit is over.
  Session* session() const { return session_.get(); }

  void advance() {
    const auto reply = session_->take_reply();
    if (!reply) return;
    ++requests;
    if (!walk) return accept_greeting(*reply);
    columns_->accept(*reply);
    if (columns_->done()) finish_columns();
    if (session_) session_->get_next(columns_->cursor(), columns_->bulk_size());
  }

 private:
  void open(const std::string& context) {
    const PollLimits& limits = setup_.options.limits;
    context_ = context;
    session_ = std::make_unique<Session>(endpoint, setup_.logins[login_], context,
                                         std::chrono::milliseconds(limits.timeout_ms),
                                         setup_.tolerances.retry ? limits.retries : 0);
  }

  void greet() {
    open("");
    session_->get(info(Column::sysObjectID).oid + Oid{0});
  }

  void accept_greeting(const Reply& reply) {
    if (reply.status == Reply::Status::Timeout || reply.status == Reply::Status::Refused) {
      if (reply.status == Reply::Status::Refused)
        problems.push_back(fmt::format("refused credential {}", login_ + 1));
      session_.reset();
      if (++login_ < setup_.logins.size()) greet();
      return;
    }
    problems.clear();
    const bool got = !reply.bindings.empty() && !is_exception(reply.bindings.front().value.type);
    if (!got && !setup_.tolerances.walk_without_get) return session_.reset();
    walk = Walk{to_string(endpoint.address)};
    start_columns({});
    session_->get_next(columns_->cursor(), columns_->bulk_size());
  }

  void start_columns(const Oid& subtree) {
    const bool v1 = setup_.logins[login_].credential.version == Version::V1;
    columns_.emplace(subtree, setup_.tolerances, v1 ? 1 : setup_.options.limits.bulk_size, room_);
  }

  void finish_columns() {
    for (const std::string& problem : columns_->problems()) {
      problems.push_back(context_.empty() ? problem : fmt::format("VLAN {}: {}", context_, problem));
    }
    Mib mib = std::move(*columns_).finish();
    room_ -= mib.size();
    if (context_.empty() && setup_.tolerances.vlan_contexts) contexts_ = vlan_contexts(mib);
    if (mib.size() == 0 && !context_.empty() && ++empty_contexts_ > walk->contexts.size() + 1) {
      problems.push_back(fmt::format("{} more VLANs were not tried", contexts_.size()));
      contexts_.clear();
    }
    if (mib.size() > 0) (context_.empty() ? walk->values : walk->contexts[context_]) = std::move(mib);
    if (contexts_.empty() || room_ == 0) return session_.reset();
    open(std::to_string(contexts_.back()));
    contexts_.pop_back();
    start_columns({1, 3, 6, 1, 2, 1, 17});
  }

  const Setup& setup_;
  std::size_t room_;
  std::size_t login_ = 0;
  std::unique_ptr<Session> session_;
  std::optional<ColumnWalk> columns_;
  std::string context_;
  std::vector<std::uint32_t> contexts_;  // the VLANs still to walk
  std::size_t empty_contexts_ = 0;
};

class Collector {
 public:
  Collector(const CollectOptions& options, const RuleSet& rules)
      : setup_{options, rules.tolerances(), {options.credentials.begin(), options.credentials.end()}},
        rules_(rules) {
    for (const Endpoint target : options.targets) enqueue(target);
  }

  Collection run() && {
    std::list<Visit> visits;
    for (ProgressTimer progress_timer; !queue_.empty() || !visits.empty();) {
      for (; !queue_.empty() && visits.size() < setup_.options.limits.concurrency; queue_.pop_front()) {
        visits.emplace_back(queue_.front(), setup_);
      }
      std::vector<Session*> sessions;
      for (Visit& visit : visits) sessions.push_back(visit.session());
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
  void enqueue(Endpoint endpoint) {
    if (!setup_.options.scope.contains(endpoint.address)) {
      out_of_scope_.insert(endpoint.address);
    } else if (known_.size() < max_targets && known_.insert(endpoint).second) {
      queue_.push_back(endpoint);
    }
  }

  void finish(Visit& visit) {
    result_.requests += visit.requests;
    for (const std::string& problem : visit.problems)
      result_.problems.push_back(to_string(visit.endpoint.address) + ": " + problem);
    if (!visit.walk) return result_.silent.push_back(visit.endpoint);
    if (setup_.options.crawl != Crawl::No) {
      const Device device = device_of(*visit.walk, rules_);
      for (const Neighbour& neighbour : device.neighbours) {
        for (const Ipv4Address address : neighbour.addresses) enqueue({address, visit.endpoint.port});
      }
      for (const auto& entry : device.arp) {
        if (setup_.options.crawl == Crawl::NeighboursAndArp) enqueue({entry.second, visit.endpoint.port});
      }
    }
    walks_.emplace(visit.endpoint, std::move(*visit.walk));
  }

  Collection result() && {
    std::map<Ipv4Address, unsigned> uses;
    for (const auto& entry : walks_) ++uses[entry.first.address];
    for (auto& [endpoint, walk] : walks_) {
      if (uses[endpoint.address] > 1) walk.label = to_string(endpoint);
      result_.walks.push_back(std::move(walk));
    }
    result_.out_of_scope.assign(out_of_scope_.begin(), out_of_scope_.end());
    std::sort(result_.silent.begin(), result_.silent.end());
    std::sort(result_.problems.begin(), result_.problems.end());
    return std::move(result_);
  }

  Setup setup_;
  const RuleSet& rules_;
  std::deque<Endpoint> queue_;
  std::set<Endpoint> known_;
  std::set<Ipv4Address> out_of_scope_;
  std::map<Endpoint, Walk> walks_;
  Collection result_;
};

}  // namespace

Collection collect(const CollectOptions& options, const RuleSet& rules) {
  for (const Endpoint target : options.targets) {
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
