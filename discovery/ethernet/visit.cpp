#include "discovery/ethernet/visit.hpp"

#include "discovery/ethernet/incomplete_tables.hpp"
#include "support/error.hpp"

namespace weft::eth {

using namespace snmp;

namespace {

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

}  // namespace

Visit::Visit(const Endpoint& agent, const VisitSetup& setup)
    : endpoint(agent), setup_(setup), room_(setup.limits.max_values) {
  greet();
}

void Visit::advance() {
  const auto reply = session_ ? session_->take_reply() : std::nullopt;
  if (!reply) return;
  ++requests;
  if (!walk) return accept_greeting(*reply);
  columns_->accept(*reply);
  if (columns_->done()) finish_columns();
  if (session_) session_->get_next(columns_->cursor(), columns_->bulk_size());
}

void Visit::open(const std::string& context) {
  context_ = context;
  session_ = std::make_unique<Session>(endpoint, setup_.logins[login_], context,
                                       std::chrono::milliseconds(setup_.limits.timeout_ms),
                                       setup_.tolerances.retry ? setup_.limits.retries : 0);
}

void Visit::greet() {
  try {
    open("");
  } catch (const InputError& error) {  // such as an IPv6 address on a host without IPv6
    return problems.push_back(error.what());
  }
  session_->get(info(Column::sysObjectID).oid + Oid{0});
}

void Visit::accept_greeting(const Reply& reply) {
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
  walk.emplace();
  engine_id = session_->engine_id();
  start_columns({});
  session_->get_next(columns_->cursor(), columns_->bulk_size());
}

void Visit::start_columns(const Oid& subtree) {
  const bool v1 = setup_.logins[login_].credential.version == Version::V1;
  columns_.emplace(subtree, setup_.tolerances, v1 ? 1 : setup_.limits.bulk_size, room_);
}

void Visit::finish_columns() {
  std::vector<std::string> found = columns_->problems();
  const std::set<Column> unfinished = columns_->unfinished();
  Mib read = std::move(*columns_).finish();
  room_ -= read.size();
  const bool empty = read.size() == 0;
  std::optional<Mib> mib = without_incomplete_tables(std::move(read), unfinished, found);
  for (const std::string& problem : found)
    problems.push_back(context_.empty() ? problem : fmt::format("VLAN {}: {}", context_, problem));

  if (context_.empty()) {
    incomplete = !unfinished.empty();
    if (mib && setup_.tolerances.vlan_contexts) contexts_ = vlan_contexts(*mib);
    if (mib)
      walk->values = std::move(*mib);
    else
      walk.reset();
  } else if (mib && !empty) {
    walk->contexts[context_] = std::move(*mib);
  }
  const bool hopeless = empty && !context_.empty() && ++empty_contexts_ > walk->contexts.size() + 1;
  if (contexts_.empty()) return session_.reset();
  if (hopeless || room_ == 0) {
    problems.push_back(fmt::format("{} more VLANs were not tried", contexts_.size()));
    return session_.reset();
  }
  open(std::to_string(contexts_.back()));
  contexts_.pop_back();
  start_columns({1, 3, 6, 1, 2, 1, 17});
}

}  // namespace weft::eth
