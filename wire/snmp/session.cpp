#include "wire/snmp/session.hpp"

#include <set>
#include <utility>

#include <poll.h>
#include <sys/resource.h>

#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "wire/snmp/net_snmp.hpp"

namespace weft::snmp {
namespace {

constexpr int poll_milliseconds = 5;
constexpr std::size_t spare_descriptors = 256;

Value value_of(const netsnmp_variable_list& variable) {
  const auto type = static_cast<Type>(variable.type);
  if (is_exception(type)) return {type};
  if (variable.val.string == nullptr) return {};
  switch (type) {
    case Type::Integer:
      return {type, *variable.val.integer};
    case Type::Counter32:
    case Type::Gauge32:
    case Type::TimeTicks:
      return {type, static_cast<std::uint32_t>(*variable.val.integer)};
    case Type::Counter64:
      return {type,
              static_cast<std::int64_t>(variable.val.counter64->high << 32 | variable.val.counter64->low)};
    case Type::ObjectId:
      return {type, 0, dotted(Oid(variable.val.objid, variable.val.objid + variable.val_len / sizeof(oid)))};
    case Type::Octets:
    case Type::IpAddress:
    case Type::Opaque:
      return {type, 0, std::string(view_of(variable.val.string, variable.val_len))};
    default:
      return {};
  }
}

void set_user(netsnmp_session& settings, const Login& login) {
  settings.securityName = const_cast<char*>(login.credential.user.c_str());
  settings.securityNameLen = login.credential.user.size();
  settings.securityModel = SNMP_SEC_MODEL_USM;
  settings.securityLevel = SNMP_SEC_LEVEL_NOAUTH;
  if (login.auth_key.empty()) return;
  settings.securityLevel = SNMP_SEC_LEVEL_AUTHNOPRIV;
  settings.securityAuthProto = sc_get_auth_oid(login.auth_type, &settings.securityAuthProtoLen);
  settings.securityAuthKeyLen =
      login.auth_key.copy(reinterpret_cast<char*>(settings.securityAuthKey), sizeof settings.securityAuthKey);
  if (login.priv_key.empty()) return;
  settings.securityLevel = SNMP_SEC_LEVEL_AUTHPRIV;
  settings.securityPrivProto = sc_get_priv_oid(login.priv_type, &settings.securityPrivProtoLen);
  settings.securityPrivKeyLen =
      login.priv_key.copy(reinterpret_cast<char*>(settings.securityPrivKey), sizeof settings.securityPrivKey);
}

}  // namespace

/// net-snmp keeps keys and clocks by engine ID in global lists, so agents that share an ID would overwrite
/// each other's. A session therefore has its engine ID to itself, and leaves nothing behind for the next.
class EngineTurn {
 public:
  static bool is_taken(const std::string& engine) { return taken().contains(engine); }

  EngineTurn(std::string engine, netsnmp_session& session)
      : engine_(std::move(engine)), user_(session.securityName) {
    taken().insert(engine_);
    usm_create_user_from_session(&session);
  }
  EngineTurn(const EngineTurn&) = delete;
  EngineTurn& operator=(const EngineTurn&) = delete;

  ~EngineTurn() {
    taken().erase(engine_);
    if (usmUser* user = usm_get_user(unsigned_bytes(engine_), engine_.size(), user_.c_str())) {
      usm_remove_user(user);
      usm_free_user(user);
    }
    set_enginetime(unsigned_bytes(engine_), engine_.size(), 0, 0, TRUE);
  }

 private:
  static std::set<std::string>& taken() {
    static std::set<std::string> engines;
    return engines;
  }

  std::string engine_;
  std::string user_;
};

Reply reply_of(const netsnmp_pdu& pdu) {
  using enum Reply::Status;
  if (pdu.command != SNMP_MSG_RESPONSE || pdu.errstat == SNMP_ERR_AUTHORIZATIONERROR) return {Refused};
  if (pdu.errstat == SNMP_ERR_TOOBIG) return {TooBig};
  if (pdu.errstat == SNMP_ERR_NOSUCHNAME) return {NoSuchName};
  if (pdu.errstat != SNMP_ERR_NOERROR) return {Error};
  Reply reply{Data};
  for (const netsnmp_variable_list* at = pdu.variables; at != nullptr; at = at->next_variable) {
    reply.bindings.push_back({Oid(at->name, at->name + at->name_length), value_of(*at)});
  }
  return reply;
}

struct Session::State {
  void* handle = nullptr;
  netsnmp_session* session = nullptr;
  int request_id = 0;
  Stopwatch since_sent;
  netsnmp_pdu* held = nullptr;  // the request that waits for engine discovery, or for its turn
  std::optional<EngineTurn> turn;
  std::optional<Reply> reply;

  static int on_event(int event, netsnmp_session* /*session*/, int id, netsnmp_pdu* pdu, void* magic) {
    State& state = *static_cast<State*>(magic);
    if (state.request_id == 0 || event == NETSNMP_CALLBACK_OP_RESEND) return 1;
    const bool received = event == NETSNMP_CALLBACK_OP_RECEIVED_MESSAGE;
    // A request that has expired may still be answered. A report need not carry its request's ID.
    const bool has_id =
        event == NETSNMP_CALLBACK_OP_TIMED_OUT || (received && pdu->command == SNMP_MSG_RESPONSE);
    if (has_id && id != state.request_id) return 1;
    // net-snmp repeats the request by itself once it has learned the agent's clock.
    if (received && pdu->command == SNMP_MSG_REPORT &&
        snmpv3_get_report_type(pdu) == SNMPERR_NOT_IN_TIME_WINDOW) {
      return 1;
    }
    const bool refused = event == NETSNMP_CALLBACK_OP_SEC_ERROR;
    state.reply =
        received ? reply_of(*pdu) : Reply{refused ? Reply::Status::Refused : Reply::Status::Timeout};
    state.request_id = 0;
    return 1;
  }

  /// net-snmp drops some requests without calling back.
  void expire_if_forgotten() {
    const double limit = 1 + 2e-6 * static_cast<double>(session->timeout) * (session->retries + 2);
    if (request_id == 0 || since_sent.seconds() < limit) return;
    request_id = 0;
    reply = Reply{Reply::Status::Timeout};
  }

  void transmit(netsnmp_pdu* pdu) {
    since_sent = {};
    request_id = snmp_sess_async_send(handle, pdu, on_event, this);
    if (request_id != 0) return;
    snmp_free_pdu(pdu);
    reply = Reply{Reply::Status::Timeout};
  }

  void send(netsnmp_pdu* pdu, const Oid& name) {
    const std::vector<oid> arcs(name.begin(), name.end());
    snmp_add_null_var(pdu, arcs.data(), arcs.size());
    if (session->version != SNMP_VERSION_3 || turn) return transmit(pdu);
    held = pdu;
    netsnmp_pdu* probe = snmp_pdu_create(SNMP_MSG_GET);
    probe->version = SNMP_VERSION_3;
    probe->securityName = strdup("");
    probe->securityLevel = SNMP_SEC_LEVEL_NOAUTH;
    probe->securityModel = SNMP_SEC_MODEL_USM;
    transmit(probe);
  }

  std::string engine_id() const {
    return std::string(view_of(session->securityEngineID, session->securityEngineIDLen));
  }

  /// Once engine discovery has ended.
  void send_held() {
    if (session->securityEngineIDLen == 0) return snmp_free_pdu(std::exchange(held, nullptr));
    reply.reset();
    if (EngineTurn::is_taken(engine_id())) return;
    turn.emplace(engine_id(), *session);
    transmit(std::exchange(held, nullptr));
  }
};

Session::Session(const Endpoint& agent, const Login& login, const std::string& vlan,
                 std::chrono::milliseconds timeout, unsigned retries)
    : state_(std::make_unique<State>()) {
  std::string peer = agent.address.ipv6 ? fmt::format("udp6:[{}]:{}", to_string(agent.address), agent.port)
                                        : fmt::format("udp:{}:{}", to_string(agent.address), agent.port);
  std::string local = agent.address.ipv6 ? "[::1]" : "127.0.0.1";
  std::string community = login.credential.community + (vlan.empty() ? "" : "@" + vlan);
  std::string context = vlan.empty() ? "" : "vlan-" + vlan;
  netsnmp_session settings;
  snmp_sess_init(&settings);
  settings.peername = peer.data();
  if (agent.address.is_loopback()) settings.localname = local.data();
  settings.version = raw(login.credential.version);
  settings.timeout = std::chrono::microseconds(timeout).count();
  settings.retries = static_cast<int>(retries);
  settings.flags |= SNMP_FLAGS_DONT_PROBE;
  if (login.credential.version == Version::V3) {
    set_user(settings, login);
    settings.contextName = context.data();
    settings.contextNameLen = context.size();
  } else {
    settings.community = unsigned_bytes(community);
    settings.community_len = community.size();
  }
  state_->handle = snmp_sess_open(&settings);
  if (state_->handle == nullptr) {
    throw InputError(fmt::format("cannot open a session to {}: {}", to_string(agent),
                                 snmp_api_errstring(settings.s_snmp_errno)));
  }
  state_->session = snmp_sess_session(state_->handle);
  state_->session->flags |= SNMP_FLAGS_DONT_PROBE;
}

Session::~Session() {
  snmp_free_pdu(state_->held);
  snmp_sess_close(state_->handle);
}

void Session::get(const Oid& name) { state_->send(snmp_pdu_create(SNMP_MSG_GET), name); }

void Session::get_next(const Oid& name, unsigned count) {
  const bool bulk = count > 1 && state_->session->version != SNMP_VERSION_1;
  netsnmp_pdu* pdu = snmp_pdu_create(bulk ? SNMP_MSG_GETBULK : SNMP_MSG_GETNEXT);
  if (bulk) {
    pdu->non_repeaters = 0;
    pdu->max_repetitions = count;
  }
  state_->send(pdu, name);
}

std::optional<Reply> Session::take_reply() {
  if (state_->held != nullptr && state_->request_id == 0) state_->send_held();
  return std::exchange(state_->reply, std::nullopt);
}

std::string Session::engine_id() const { return state_->engine_id(); }

void Session::wait(std::span<Session* const> sessions) {
  std::vector<pollfd> sockets;
  bool ready = false;
  for (const Session* session : sessions) {
    sockets.push_back(
        {snmp_sess_transport(static_cast<session_list*>(session->state_->handle))->sock, POLLIN, 0});
    ready = ready || session->state_->reply;
  }
  poll(sockets.data(), sockets.size(), ready ? 0 : poll_milliseconds);
  for (std::size_t i = 0; i < sockets.size(); ++i) {
    void* handle = sessions[i]->state_->handle;
    if (sockets[i].revents != 0) {
      netsnmp_large_fd_set readable;
      netsnmp_large_fd_set_init(&readable, sockets[i].fd + 1);
      NETSNMP_LARGE_FD_SET(sockets[i].fd, &readable);
      snmp_sess_read2(handle, &readable);
      netsnmp_large_fd_set_cleanup(&readable);
    }
    snmp_sess_timeout(handle);
    sessions[i]->state_->expire_if_forgotten();
  }
}

void reserve_sockets(std::size_t count) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_max < count + spare_descriptors) {
    throw InputError(
        fmt::format("{} sockets need an open-file limit of {}, but the hard limit (ulimit -Hn) is {}", count,
                    count + spare_descriptors, limit.rlim_max));
  }
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, std::max<rlim_t>(limit.rlim_cur, 2 * count + 2048));
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace weft::snmp
