// Keys, signatures and encryption of the user-based security model (RFC 3414, 3826, 7860), by net-snmp.
#pragma once

#include <string_view>

#include "wire/snmp/credentials.hpp"

namespace weft::snmp {

/// A credential with its passwords hashed, which takes milliseconds and so is done once.
struct Login {
  explicit Login(Credential source);

  Credential credential;
  int auth_type = 0;  // net-snmp's numbers
  int priv_type = 0;
  std::string auth_key;  // empty without authentication
  std::string priv_key;  // empty without privacy
};

/// What makes one message's encryption unlike any other's.
struct Nonce {
  std::uint32_t engine_boots = 0;
  std::uint32_t engine_time = 0;
  std::string salt;  // 8 bytes
};

/// A login's keys at one engine.
class LocalKeys {
 public:
  LocalKeys(const Login& login, std::string_view engine_id);

  std::size_t signature_size() const;
  /// `message` has zeros where the signature goes.
  std::string sign(std::string_view message) const;
  bool verify(std::string_view message, std::string_view signature) const;
  std::string encrypt(std::string_view plain, const Nonce& nonce) const;
  std::optional<std::string> decrypt(std::string_view cipher, const Nonce& nonce) const;

 private:
  std::string initial_vector(const Nonce& nonce) const;

  int auth_type_;
  int priv_type_;
  std::string auth_key_;
  std::string priv_key_;
};

}  // namespace weft::snmp
