// One agent's turn: find a credential that it takes, walk it, then walk its VLANs.
#pragma once

#include "discovery/ethernet/collector.hpp"
#include "discovery/ethernet/column_walk.hpp"

namespace weft::eth {

struct VisitSetup {
  PollLimits limits;
  Tolerances tolerances;
  std::vector<snmp::Login> logins;
};

class Visit {
 public:
  Visit(const snmp::Endpoint& agent, const VisitSetup& setup);

  snmp::Endpoint endpoint;
  std::optional<snmp::Walk> walk;  // set once the agent has answered, unless what it gave is of no use
  std::string engine_id;           // empty unless it answered in version 3
  bool incomplete = false;         // some column outside the VLANs was not read to its end
  std::vector<std::string> problems;
  std::uint64_t requests = 0;

  /// Null when the visit is over.
  snmp::Session* session() const { return session_.get(); }
  /// Takes the reply, if there is one, and sends the next request.
  void advance();

 private:
  void open(const std::string& context);
  void greet();
  void accept_greeting(const snmp::Reply& reply);
  void start_columns(const snmp::Oid& subtree);
  void finish_columns();

  const VisitSetup& setup_;
  std::size_t room_;
  std::size_t login_ = 0;
  std::unique_ptr<snmp::Session> session_;
  std::optional<ColumnWalk> columns_;
  std::string context_;
  std::vector<std::uint32_t> contexts_;  // the VLANs still to walk
  std::size_t empty_contexts_ = 0;
};

}  // namespace weft::eth
