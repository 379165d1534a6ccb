// Polls many agents at once from one thread.
#pragma once

#include "discovery/ethernet/rule.hpp"
#include "discovery/ethernet/scope.hpp"
#include "wire/snmp/session.hpp"

namespace weft::eth {

constexpr std::size_t max_targets = std::size_t{1} << 20;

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
  /// Where to go next if an endpoint is silent: a host name's other addresses.
  std::multimap<snmp::Endpoint, snmp::Endpoint> fallbacks;
};

/// An SNMPv3 engine ID that several devices have, as those cloned from one image do.
struct SharedEngine {
  std::string engine_id;            // in hex
  std::vector<std::string> agents;  // the labels of their walks
};

struct Collection {
  std::vector<snmp::Walk> walks;                // in address order, labelled by address
  std::vector<snmp::Endpoint> silent;           // no answer, or too little of one to use
  std::vector<snmp::InetAddress> out_of_scope;  // found by the crawl and left alone
  std::vector<std::string> problems;            // walks that are incomplete, refusals and shared engine IDs
  std::uint64_t requests = 0;
  std::vector<SharedEngine> shared_engines;
};

/// Throws InputError, before anything is sent, if a target is out of scope. Calls from several threads take
/// turns.
Collection collect(const CollectOptions& options, const RuleSet& rules = {});

}  // namespace weft::eth
