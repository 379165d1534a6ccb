#include "harness/request_fields.hpp"

#include "analysis/request_fields.hpp"
#include "support/error.hpp"

namespace weft::harness {
namespace {

std::string read_fault(const JsonValue& value) {
  std::string fault = value.text();
  try {
    ib::check_fault(fault);
  } catch (const InputError& error) {
    value.fail(error.what());
  }
  return fault;
}

}  // namespace

Field faults_field(std::vector<std::string>& faults) {
  return {"faults",
          &faults,
          "An InfiniBand fault, such as loss:rate=0.05 or down:port=leaf1/19,after=500",
          {.kind = "FAULT", .flag = "--fault", .read = read_fault}};
}

Fields fields_of(ib::EmulatorOptions& options) {
  const Fields manager{{"sm_at",
                        &options.manager_at,
                        "Where the subnet manager runs; the default is as for attaching",
                        {"NODE"}},
                       analysis::engine_field(options.engine)};
  return Fields{{"sm",
                 &options.no_manager,
                 "Leave the fabric cold: no subnet manager, LIDs or routes",
                 {.flag = "--no-sm", .negated = true}},
                {"keep_lids",
                 &options.keep_lids,
                 "Ports of a cold fabric start with the LIDs that the fabric has",
                 {.needs = {"sm"}}},
                {"attach",
                 &options.attach,
                 "Where to attach: a name or GUID, perhaps with /PORT; by default where the capture was "
                 "taken, or the first host",
                 {"NODE"}}} +
         excluding("sm", manager) + analysis::lanes_field(options.lanes) + faults_field(options.faults);
}

Fields fields_of(ib::RequestOptions& options) {
  return {
      {"in_flight",
       &options.in_flight,
       "Requests that may await a reply at once",
       {.range = {1, ib::max_in_flight}}},
      {"retries",
       &options.retries,
       "Further tries of a request that times out",
       {.range = {0, ib::max_retries}}},
      {"timeout_ms", &options.timeout_ms, "The first wait for a reply", {.range = {1, ib::max_timeout_ms}}}};
}

Fields fields_of(AgentOptions& options) {
  return {
      {"profile", &options.profile, "A vendor-like profile for all Ethernet switches, or mixed", {"PROFILE"}},
      {"quirks",
       &options.quirks,
       "A quirk for all SNMP agents, or QUIRK=GLOB for some; see `weft snmp quirks`",
       {.kind = "QUIRK", .flag = "--quirk"}},
      {"aged",
       &options.aged,
       "The share of Ethernet forwarding entries that have aged out",
       {"SHARE", {0, 1}}},
      {"snmp_loss", &options.loss, "The share of SNMP requests that get no reply", {"SHARE", {0, 1}}},
      {"snmp_delay_ms", &options.delay_ms, "How long agents take to reply", {.range = {0, 60'000}}}};
}

Fields fields_of(eth::PollLimits& limits) {
  return {{"in_flight",
           &limits.concurrency,
           "Requests that may await a reply at once, one at each agent",
           {.range = {1, 4096}}},
          {"retries", &limits.retries, "Further tries of a request that times out", {.range = {0, 100}}},
          {"timeout_ms", &limits.timeout_ms, "The wait for a reply", {.range = {1, 60'000}}},
          {"bulk_size", &limits.bulk_size, "Values to ask for in one request", {.range = {1, 1000}}},
          {"max_values",
           &limits.max_values,
           "The most values to take from one agent",
           {.range = {1, UINT32_MAX}}}};
}

Field inventory_field(bool& inventory) {
  return {"inventory", &inventory, "Tell the rules the hosts' true names and MAC addresses"};
}

Field disable_field(std::vector<std::string>& rules) {
  return {"disable", &rules, "Rules to switch off; see `weft snmp rules`", {.kind = "RULE", .commas = true}};
}

Field links_field(std::string& path) {
  return {"links", &path, "Score another tool's CSV file of links instead", {"FILE"}};
}

}  // namespace weft::harness
