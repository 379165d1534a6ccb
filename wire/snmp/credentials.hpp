// SNMP credentials. They come from a file or the environment, and no message ever quotes one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft::snmp {

/// The numbers are those on the wire.
enum class Version : std::uint8_t { V1 = 0, V2c = 1, V3 = 3 };

struct Credential {
  Version version = Version::V2c;
  std::string community = "public";
  std::string user;
  std::string auth_protocol = "SHA";  // MD5, SHA, SHA-224, SHA-256, SHA-384 or SHA-512
  std::string auth_password;          // empty: no authentication
  std::string priv_protocol = "AES";  // DES, AES, AES-192, AES-256, AES-192-C or AES-256-C
  std::string priv_password;          // empty: no privacy
};

/// Those of the file, if one is named; else those of the WEFT_SNMP_ variables; else nothing.
std::optional<std::vector<Credential>> load_credentials(const std::string& path);

}  // namespace weft::snmp
