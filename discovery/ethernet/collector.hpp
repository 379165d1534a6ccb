// Polls many agents at once from one thread.
#pragma once

#include "discovery/ethernet/rule.hpp"
#include "discovery/ethernet/scope.hpp"

namespace weft::eth {

struct PollLimits {
  unsigned concurrency = 64;  // agents at a time, with one request outstanding at each
  unsigned timeout_ms = 1000;
  unsigned retries = 2;
  unsigned bulk_size = 48;
  std::size_t max_values = 2'000'000;  // from one agent
};

/// A crawl also polls the addresses that it finds, if they are in scope, on the port of the agent that gave
/// them.
enum class Crawl : std::uint8_t { No, Neighbours, NeighboursAndArp };

struct CollectOptions {
  std::vector<snmp::Endpoint> targets;
  Scope scope;  // nothing is sent to any other address, not even to a target
  Crawl crawl = Crawl::No;
  std::vector<snmp::Credential> credentials{snmp::Credential{}};  // tried in order
  PollLimits limits;
};

struct Collection {
  std::vector<snmp::Walk> walks;  // in address order, labelled by address
  std::vector<snmp::Endpoint> silent;
  std::vector<Ipv4Address> out_of_scope;  // found by the crawl and left alone
  std::vector<std::string> problems;      // walks that are incomplete, and refusals
  std::uint64_t requests = 0;
};

/// Throws InputError, before anything is sent, if a target is out of scope. Calls from several threads take
/// turns.
Collection collect(const CollectOptions& options, const RuleSet& rules = {});

}  // namespace weft::eth
