// SNMP messages, both ways. To an agent: datagrams of versions 1, 2c and 3, and scoped requests that are
// signed and encrypted for each kind of user. To the collector: responses, through net-snmp into the walk of
// columns. The first byte chooses; the second, the agent or the tolerances.
#include <memory>

#include "discovery/ethernet/column_walk.hpp"
#include "sim/snmp/emulation.hpp"
#include "sim/snmp/responder.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/targets/packets.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "wire/snmp/net_snmp.hpp"
#include "wire/snmp/session.hpp"

namespace weft::fuzz {
namespace {

using snmp::Version;

const std::vector<snmp::Credential> users{
    {},
    {Version::V3, "", "open"},
    {Version::V3, "", "signed", "MD5", "password"},
    {Version::V3, "", "aes", "SHA-256", "password", "AES-256", "password"},
    {Version::V3, "", "des", "SHA", "password", "DES", "password"}};

/// One switch with VLAN contexts, at an address for each way to misbehave.
std::vector<snmp::Agent> misbehaving_agents() {
  using LargeBulk = snmp::Misbehaviour::LargeBulk;
  const snmp::Agent core = snmp::emulate(test::lab(), {.devices = {{.profile = "cisco-like"}}}).back();
  std::vector<snmp::Agent> agents;
  for (const snmp::Misbehaviour& misbehaviour : std::initializer_list<snmp::Misbehaviour>{
           {},
           {.get_fails = true, .unordered_rows = true},
           {.endless_time_filter = true, .large_bulk = LargeBulk::TooBig},
           {.large_bulk = LargeBulk::Lost, .stalls_at = snmp::Column::ifName}}) {
    agents.push_back({core.name, core.address, misbehaviour, core.values});
  }
  return agents;
}

std::string ask_agent(unsigned agent, std::string_view datagram) {
  static snmp::Responder responder(misbehaving_agents(), users);
  std::string reply = responder.respond(agent % responder.agents().size(), datagram);
  require(reply.size() <= snmp::max_datagram_bytes, "a reply fits a datagram");
  require(reply.empty() || snmp::decode_community_message(reply) || snmp::decode_usm_message(reply),
          "a reply is well formed");
  return reply;
}

/// Learns the engine and its clock as a manager would, and then sends `payload` with a good signature.
void ask_as_user(unsigned choice, std::string_view payload) {
  static const std::vector<snmp::Login> logins(users.begin() + 1, users.end());
  const snmp::Login& login = logins[choice / 4 % logins.size()];
  const std::string probe =
      encode(snmp::UsmMessage{.reportable = true, .payload = encode(snmp::ScopedPdu{})}, nullptr);
  snmp::UsmMessage message = snmp::decode_usm_message(ask_agent(choice, probe)).value();
  const snmp::LocalKeys keys(login, message.engine_id);
  message.user = login.credential.user;
  message.max_size = (choice & 16) != 0 ? 484 : INT32_MAX;
  message.reportable = true;
  message.authenticated = !login.auth_key.empty();
  message.encrypted = !login.priv_key.empty();
  message.nonce.salt = choice < 224 ? "8 bytes." : take_bytes(payload, choice % 16);
  message.nonce.engine_boots += (choice & 64) != 0 && choice < 128 ? 1 : 0;
  const bool encrypt = message.encrypted && (choice & 32) == 0 && !payload.empty();
  message.payload = encrypt ? keys.encrypt(payload, message.nonce) : payload;
  ask_agent(choice, encode(message, &keys));
}

/// `pdu` is what follows the community in a datagram.
snmp::Reply decode_reply(std::string_view pdu) {
  const std::unique_ptr<netsnmp_pdu, decltype(&snmp_free_pdu)> parsed(snmp_pdu_create(0), snmp_free_pdu);
  std::size_t size = pdu.size();
  if (pdu.empty() || snmp_pdu_parse(parsed.get(), snmp::unsigned_bytes(pdu), &size) != 0) return {};
  return snmp::reply_of(*parsed);
}

/// The agent's own response, without the version and the community.
std::string true_response(unsigned agent, const eth::ColumnWalk& walk) {
  snmp::Pdu request{snmp::PduType::GetBulk, 1, 0, static_cast<std::int32_t>(walk.bulk_size())};
  snmp::append_binding(request.bindings, {walk.cursor()});
  const std::string reply = ask_agent(agent, encode(snmp::CommunityMessage{Version::V2c, "public", request}));
  return reply.empty() ? reply : reply.substr(reply.find("public") + 6);
}

/// Each response is given outright after its length, or else is the true one with some bytes changed.
void walk_columns(unsigned choice, std::string_view bytes, bool outright) {
  static const eth::RuleSet rules;
  static const std::vector<snmp::Oid> tables{
      {1, 0, 8802, 1, 1, 2, 1, 4}, {1, 3, 6, 1, 2, 1, 1}, {1, 3, 6, 1, 2, 1, 4}, {1, 3, 6, 1, 2, 1, 17, 4}};
  eth::ColumnWalk walk(outright ? snmp::Oid() : tables[choice / 32 % 4],
                       (choice & 4) != 0 ? eth::Tolerances{} : rules.tolerances(),
                       (choice & 8) != 0 ? 12 : 48, (choice & 16) != 0 ? 20 : 2000);
  for (unsigned requests = 0; !walk.done(); ++requests) {
    require(requests < 20'000, "a walk ends");
    require(snmp::is_encodable(walk.cursor()), "the next request can be sent");
    std::string response(outright ? take_bytes(bytes, take_number(bytes)) : true_response(choice, walk));
    for (unsigned count = outright ? 0 : take_number(bytes) % 8; count > 0 && !response.empty(); --count) {
      const std::size_t offset = take_number(bytes, 2) % response.size();
      response[offset] = static_cast<char>(take_number(bytes));
    }
    walk.accept(decode_reply(response));
  }
  std::move(walk).finish();
}

}  // namespace

void fuzz_snmp_packets(std::string_view bytes) {
  snmp::start_net_snmp();
  const unsigned way = take_number(bytes), choice = take_number(bytes);
  if (way % 4 == 0) ask_agent(choice, bytes);
  if (way % 4 == 1) ask_as_user(choice, bytes);
  if (way % 4 > 1) walk_columns(choice, bytes, way % 4 == 2);
}

}  // namespace weft::fuzz
