#include "wire/snmp/usm.hpp"

#include <mutex>
#include <stdexcept>

#include "wire/snmp/net_snmp.hpp"
#include "wire/snmp/value.hpp"

namespace weft::snmp {
namespace {

constexpr std::size_t key_room = 128;
constexpr std::size_t salt_bytes = 8;
constexpr std::size_t padding_room = 32;

/// The OID by which net-snmp knows a hash or a cipher. `look_up` is sc_get_auth_oid or sc_get_priv_oid.
struct Protocol {
  Protocol(oid* (*look_up)(int, std::size_t*), int type) : name(look_up(type, &length)) {}

  std::size_t length = 0;
  oid* name;
};

/// Runs a net-snmp call that fills a buffer and sets its size.
template <class Call>
std::optional<std::string> filled(std::size_t room, const Call& call) {
  std::string out(room, '\0');
  if (call(unsigned_bytes(out), &room) != SNMPERR_SUCCESS) return std::nullopt;
  out.resize(room);
  return out;
}

std::string or_throw(std::optional<std::string> result) {
  if (!result) throw std::runtime_error("net-snmp cannot use this authentication or privacy protocol");
  return std::move(*result);
}

std::string hash_password(int auth_type, std::string_view password) {
  if (password.empty()) return {};
  const Protocol hash(sc_get_auth_oid, auth_type);
  return or_throw(filled(key_room, [&](u_char* out, std::size_t* size) {
    return generate_Ku(hash.name, hash.length, unsigned_bytes(password), password.size(), out, size);
  }));
}

/// A key that is shorter than the cipher `priv_type` needs is extended.
std::string localise(int auth_type, std::string_view key, std::string_view engine, int priv_type = 0) {
  if (key.empty()) return {};
  const Protocol hash(sc_get_auth_oid, auth_type);
  return or_throw(filled(key_room, [&](u_char* out, std::size_t* size) {
    const int status = generate_kul(hash.name, hash.length, unsigned_bytes(engine), engine.size(),
                                    unsigned_bytes(key), key.size(), out, size);
    if (status != SNMPERR_SUCCESS || priv_type == 0) return status;
    return netsnmp_extend_kul(sc_get_proper_priv_length_bytype(priv_type), hash.name, hash.length, priv_type,
                              unsigned_bytes(engine), engine.size(), &out, size, key_room);
  }));
}

}  // namespace

void start_net_snmp() {
  static std::once_flag once;
  std::call_once(once, [] {
    netsnmp_register_loghandler(NETSNMP_LOGHANDLER_NONE, LOG_DEBUG);
    for (const int setting : {NETSNMP_DS_LIB_DONT_READ_CONFIGS, NETSNMP_DS_LIB_DONT_PERSIST_STATE,
                              NETSNMP_DS_LIB_DISABLE_PERSISTENT_LOAD, NETSNMP_DS_LIB_DISABLE_PERSISTENT_SAVE,
                              NETSNMP_DS_LIB_DONT_LOAD_HOST_FILES}) {
      netsnmp_ds_set_boolean(NETSNMP_DS_LIBRARY_ID, setting, 1);
    }
    netsnmp_set_mib_directory("");
    const std::string locale = setlocale(LC_CTYPE, nullptr);
    init_snmp("weft");
    setlocale(LC_CTYPE, locale.c_str());
  });
}

Login::Login(Credential source) : credential(std::move(source)) {
  start_net_snmp();
  if (credential.version != Version::V3) return;
  auth_type = usm_lookup_auth_type(credential.auth_protocol.c_str());
  priv_type = usm_lookup_priv_type(credential.priv_protocol.c_str());
  auth_key = hash_password(auth_type, credential.auth_password);
  priv_key = hash_password(auth_type, credential.priv_password);
}

LocalKeys::LocalKeys(const Login& login, std::string_view engine_id)
    : auth_type_(login.auth_type),
      priv_type_(login.priv_type),
      auth_key_(localise(auth_type_, login.auth_key, engine_id)),
      priv_key_(localise(auth_type_, login.priv_key, engine_id, priv_type_)) {}

std::size_t LocalKeys::signature_size() const { return sc_get_auth_maclen(auth_type_); }

std::string LocalKeys::sign(std::string_view message) const {
  const Protocol hash(sc_get_auth_oid, auth_type_);
  return or_throw(filled(signature_size(), [&](u_char* out, std::size_t* size) {
    return sc_generate_keyed_hash(hash.name, hash.length, unsigned_bytes(auth_key_), auth_key_.size(),
                                  unsigned_bytes(message), message.size(), out, size);
  }));
}

bool LocalKeys::verify(std::string_view message, std::string_view signature) const {
  const Protocol hash(sc_get_auth_oid, auth_type_);
  return signature.size() == signature_size() &&
         sc_check_keyed_hash(hash.name, hash.length, unsigned_bytes(auth_key_), auth_key_.size(),
                             unsigned_bytes(message), message.size(), unsigned_bytes(signature),
                             signature.size()) == SNMPERR_SUCCESS;
}

std::string LocalKeys::initial_vector(const Nonce& nonce) const {
  if (priv_type_ != USM_CREATE_USER_PRIV_DES) {
    return big_endian(nonce.engine_boots, 4) + big_endian(nonce.engine_time, 4) + nonce.salt;
  }
  return big_endian(from_big_endian(priv_key_.substr(8, 8)) ^ from_big_endian(nonce.salt), 8);
}

std::string LocalKeys::encrypt(std::string_view plain, const Nonce& nonce) const {
  const Protocol cipher(sc_get_priv_oid, priv_type_);
  const std::string vector = initial_vector(nonce);
  return or_throw(filled(plain.size() + padding_room, [&](u_char* out, std::size_t* size) {
    return sc_encrypt(cipher.name, cipher.length, unsigned_bytes(priv_key_), priv_key_.size(),
                      unsigned_bytes(vector), vector.size(), unsigned_bytes(plain), plain.size(), out, size);
  }));
}

std::optional<std::string> LocalKeys::decrypt(std::string_view cipher, const Nonce& nonce) const {
  const bool whole_blocks = priv_type_ != USM_CREATE_USER_PRIV_DES || cipher.size() % 8 == 0;
  if (nonce.salt.size() != salt_bytes || !whole_blocks) return std::nullopt;
  const Protocol protocol(sc_get_priv_oid, priv_type_);
  const std::string vector = initial_vector(nonce);
  return filled(cipher.size() + padding_room, [&](u_char* out, std::size_t* size) {
    return sc_decrypt(protocol.name, protocol.length, unsigned_bytes(priv_key_), priv_key_.size(),
                      unsigned_bytes(vector), vector.size(), unsigned_bytes(cipher), cipher.size(), out,
                      size);
  });
}

}  // namespace weft::snmp
