// Version 3 follows RFC 3414, section 3.2.
#include "sim/snmp/responder.hpp"

#include <algorithm>
#include <random>

namespace weft::snmp {
namespace {

constexpr std::size_t max_loaded_bytes = std::size_t{192} << 20;
constexpr std::size_t envelope_bytes =
    192;  // a message without its bindings, community, user, context and engine ID
constexpr std::int64_t time_window_seconds = 150;

/// The last arc but one of a usmStats counter.
enum class Refusal : std::uint8_t { Level = 1, Time = 2, User = 3, Engine = 4, Digest = 5, Decryption = 6 };

struct EngineState {
  std::string id;
  std::uint32_t boots;
  std::uint32_t seconds;
};

/// A walk that recorded snmpEngineID, snmpEngineBoots or snmpEngineTime keeps them. The default ID has RFC
/// 3411's form for an IPv4 address, under the enterprise number that RFC 5612 keeps for examples.
EngineState engine_of(const Agent& agent, const Mib& values, double seconds_served) {
  const auto recorded = [&](std::uint32_t arc) {
    return values.find({1, 3, 6, 1, 6, 3, 10, 2, 1, arc, 0}).value_or(Value());
  };
  const auto count = [&](std::uint32_t arc, std::int64_t least) {
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(recorded(arc).number, least, INT32_MAX / 2));
  };
  const std::string id = recorded(1).bytes;
  return {id.size() >= 5 && id.size() <= 32 ? id : big_endian(0x80007ed901, 5) + bytes_of(agent.address),
          count(2, 1), count(3, 0) + static_cast<std::uint32_t>(seconds_served)};
}

std::size_t memory_bytes(const Walk& walk) {
  std::size_t bytes = walk.values.memory_bytes();
  for (const auto& context : walk.contexts) bytes += context.second.memory_bytes();
  return bytes;
}

bool is_signed_by(const LocalKeys& keys, const UsmMessage& message, std::string_view datagram) {
  std::string blanked(datagram);
  std::fill_n(blanked.begin() + message.signature_offset, message.signature.size(), '\0');
  return keys.verify(blanked, message.signature);
}

}  // namespace

Responder::Responder(std::vector<Agent> agents, const std::vector<Credential>& credentials)
    : agents_(std::move(agents)),
      logins_(credentials.begin(), credentials.end()),
      loaded_(agents_.size()),
      refusals_(agents_.size()),
      salt_(std::uint64_t{std::random_device()()} << 32) {}

const Walk& Responder::values_of(std::size_t agent) {
  if (loaded_[agent]) return *loaded_[agent];
  for (; loaded_bytes_ > max_loaded_bytes; load_order_.pop_front()) {
    loaded_bytes_ -= memory_bytes(*loaded_[load_order_.front()]);
    loaded_[load_order_.front()].reset();
  }
  loaded_[agent] = agents_[agent].values();
  loaded_bytes_ += memory_bytes(*loaded_[agent]);
  load_order_.push_back(agent);
  return *loaded_[agent];
}

std::optional<Pdu> Responder::answer_in(std::size_t agent, const std::string& context, const Pdu& request,
                                        Version version, std::size_t room) {
  const Walk& walk = values_of(agent);
  const auto found = walk.contexts.find(context);
  if (!context.empty() && found == walk.contexts.end()) return std::nullopt;
  return answer(request, version, context.empty() ? walk.values : found->second, agents_[agent].misbehaviour,
                room);
}

std::string Responder::respond(std::size_t agent, std::string_view datagram) {
  const auto version = decode_version(datagram);
  if (!version) return {};
  return *version == Version::V3 ? respond_to_user(agent, datagram) : respond_to_community(agent, datagram);
}

std::string Responder::respond_to_community(std::size_t agent, std::string_view datagram) {
  const auto request = decode_community_message(datagram);
  if (!request) return {};
  for (const Login& login : logins_) {
    const std::string& community = login.credential.community;
    const bool in_context = request->community.starts_with(community + "@");
    if (login.credential.version == Version::V3 || (request->community != community && !in_context)) continue;
    const std::string context = in_context ? request->community.substr(community.size() + 1) : "";
    const std::size_t room =
        max_datagram_bytes - std::min(max_datagram_bytes, envelope_bytes + request->community.size());
    if (auto response = answer_in(agent, context, request->pdu, request->version, room)) {
      return encode(CommunityMessage{request->version, request->community, std::move(*response)});
    }
  }
  return {};
}

std::string Responder::respond_to_user(std::size_t agent, std::string_view datagram) {
  const auto request = decode_usm_message(datagram);
  if (!request) return {};
  std::optional<ScopedPdu> scoped = request->encrypted ? std::nullopt : decode_scoped_pdu(request->payload);
  const EngineState engine = engine_of(agents_[agent], values_of(agent).values, uptime_.seconds());
  UsmMessage reply{.id = request->id,
                   .engine_id = engine.id,
                   .nonce = {engine.boots, engine.seconds},
                   .user = request->user};
  const auto report = [&](Refusal refusal, const LocalKeys* signer = nullptr) {
    if (!request->reportable) return std::string();
    Pdu pdu{PduType::Report, scoped ? scoped->pdu.request_id : INT32_MAX};
    append_binding(pdu.bindings,
                   {{1, 3, 6, 1, 6, 3, 15, 1, 1, raw(refusal), 0}, {Type::Counter32, ++refusals_[agent]}});
    reply.authenticated = signer != nullptr;
    reply.payload = encode(ScopedPdu{reply.engine_id, "", std::move(pdu)});
    return encode(reply, signer);
  };
  if (request->engine_id != reply.engine_id) return report(Refusal::Engine);
  const auto login = std::ranges::find_if(logins_, [&](const Login& known) {
    return known.credential.version == Version::V3 && known.credential.user == request->user;
  });
  if (login == logins_.end()) return report(Refusal::User);
  if (request->authenticated == login->auth_key.empty() || request->encrypted == login->priv_key.empty()) {
    return report(Refusal::Level);
  }
  const LocalKeys& keys = keys_.try_emplace({&*login, engine.id}, *login, engine.id).first->second;
  if (request->authenticated) {
    if (!is_signed_by(keys, *request, datagram)) return report(Refusal::Digest);
    const std::int64_t skew = std::int64_t{request->nonce.engine_time} - reply.nonce.engine_time;
    if (request->nonce.engine_boots != engine.boots || std::abs(skew) > time_window_seconds) {
      return report(Refusal::Time, &keys);
    }
  }
  if (request->encrypted) {
    scoped = decode_scoped_pdu(keys.decrypt(request->payload, request->nonce).value_or(""));
    if (!scoped) return report(Refusal::Decryption);
  }
  if (!scoped || scoped->context.size() > 32) return {};
  const std::size_t room = std::min<std::size_t>(request->max_size, max_datagram_bytes) - envelope_bytes -
                           request->user.size() - scoped->context.size() - 2 * engine.id.size();
  constexpr std::string_view vlan_prefix = "vlan-";
  const std::size_t vlan_start = scoped->context.starts_with(vlan_prefix) ? vlan_prefix.size() : 0;
  auto response = answer_in(agent, scoped->context.substr(vlan_start), scoped->pdu, Version::V3, room);
  if (!response) return {};
  reply.authenticated = request->authenticated;
  reply.encrypted = request->encrypted;
  reply.payload = encode(ScopedPdu{reply.engine_id, scoped->context, std::move(*response)});
  if (reply.encrypted) {
    reply.nonce.salt = big_endian(++salt_, 8);
    reply.payload = keys.encrypt(reply.payload, reply.nonce);
  }
  return encode(reply, &keys);
}

}  // namespace weft::snmp
