#include "wire/snmp/credentials.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include <boost/algorithm/string/case_conv.hpp>

#include "support/error.hpp"
#include "support/json_input.hpp"

namespace weft::snmp {
namespace {

using Lookup = std::function<std::optional<std::string>(const std::string& key)>;

const std::vector<std::string_view> keys{"version",       "community",     "user",         "auth_protocol",
                                         "auth_password", "priv_protocol", "priv_password"};
constexpr std::size_t min_password_bytes = 8;  // RFC 3414, section 11.2
constexpr std::size_t max_name_bytes = 200;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), word) != choices.end();
}

/// `place` starts the message of an InputError.
Credential make_credential(const Lookup& lookup, const std::string& place) {
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds) throw InputError(place, rule);
  };
  Credential made{.community = lookup("community").value_or(""),
                  .user = lookup("user").value_or(""),
                  .auth_protocol = boost::to_upper_copy(lookup("auth_protocol").value_or("SHA")),
                  .auth_password = lookup("auth_password").value_or(""),
                  .priv_protocol = boost::to_upper_copy(lookup("priv_protocol").value_or("AES")),
                  .priv_password = lookup("priv_password").value_or("")};
  const std::string version =
      boost::to_lower_copy(lookup("version").value_or(made.user.empty() ? "2c" : "3"));
  require(is_one_of(version, {"1", "v1", "2c", "v2c", "3", "v3"}), "the version must be 1, 2c or 3");
  made.version = version.ends_with('1') ? Version::V1 : version.ends_with('3') ? Version::V3 : Version::V2c;
  if (made.version != Version::V3) {
    require(!made.community.empty() && made.community.size() <= max_name_bytes,
            "versions 1 and 2c need a community of 1 to 200 bytes");
    return made;
  }
  require(!made.user.empty() && made.user.size() <= 32, "version 3 needs a user of 1 to 32 bytes");
  require(is_one_of(made.auth_protocol, {"MD5", "SHA", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}),
          "auth_protocol must be MD5, SHA, SHA-224, SHA-256, SHA-384 or SHA-512");
  require(is_one_of(made.priv_protocol, {"DES", "AES", "AES-192", "AES-256", "AES-192-C", "AES-256-C"}),
          "priv_protocol must be DES, AES, AES-192, AES-256, AES-192-C or AES-256-C");
  require(made.priv_password.empty() || !made.auth_password.empty(), "privacy needs an auth_password too");
  for (const std::string& password : {made.auth_password, made.priv_password}) {
    require(password.empty() || password.size() >= min_password_bytes, "a password needs at least 8 bytes");
  }
  return made;
}

/// The JSON reader's messages quote what they found, so only their line number is passed on.
template <class Read>
auto without_quoting(const std::string& path, std::string_view advice, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    const std::string message = error.what();
    const std::size_t end = message.find_first_not_of("0123456789", path.size() + 1);
    const bool has_line = message.starts_with(path + ":") && end != path.size() + 1;
    throw InputError(has_line ? message.substr(0, end) : path, advice);
  }
}

std::vector<Credential> read_file(const std::string& path) {
  const TextFile file = read_text_file(path);
  const auto entries = without_quoting(
      path,
      R"(expected JSON of the form {"format": "weft-snmp-credentials", "version": 1, "credentials": [...]})",
      [&] {
        const JsonValue root = parse_json(file);
        root.allow_keys({"format", "version", "credentials"});
        root.require_format("weft-snmp-credentials", 1);
        return root.at("credentials").items();
      });
  if (entries.empty()) throw InputError(path, "lists no credentials");
  std::vector<Credential> credentials;
  for (const JsonValue& entry : entries) {
    without_quoting(path,
                    "expected only the keys version, community, user, auth_protocol, auth_password, "
                    "priv_protocol and priv_password",
                    [&] { entry.allow_keys(keys); });
    const Lookup lookup = [&](const std::string& key) -> std::optional<std::string> {
      const auto value = entry.find(key);
      if (!value) return std::nullopt;
      return without_quoting(path, fmt::format("expected text in quotes for {}", key), [&] {
        return key == "version" && !value->is_text() ? std::to_string(value->integer()) : value->text();
      });
    };
    credentials.push_back(make_credential(lookup, fmt::format("{}:{}", path, entry.line())));
  }
  return credentials;
}

std::optional<std::string> variable(const std::string& key) {
  const char* value = std::getenv(("WEFT_SNMP_" + boost::to_upper_copy(key)).c_str());
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace

std::optional<std::vector<Credential>> load_credentials(const std::string& path) {
  if (!path.empty()) return read_file(path);
  if (std::ranges::none_of(keys, [](std::string_view key) { return variable(std::string(key)).has_value(); }))
    return std::nullopt;
  const Lookup or_public = [](const std::string& key) -> std::optional<std::string> {
    const bool may_be_public =
        key == "community" && !variable("user") && !variable("auth_password") && !variable("priv_password");
    return may_be_public ? variable(key).value_or("public") : variable(key);
  };
  return std::vector{make_credential(or_public, "WEFT_SNMP_ variables")};
}

}  // namespace weft::snmp
