// SNMP messages as an agent reads and writes them (RFC 1157, 3412, 3416), on net-snmp's BER routines.
// Decoding gives nothing for a malformed message.
#pragma once

#include "wire/snmp/usm.hpp"
#include "wire/snmp/value.hpp"

namespace weft::snmp {

constexpr std::size_t max_datagram_bytes = 65507;

enum class PduType : std::uint8_t {
  Get = 0xa0,
  GetNext = 0xa1,
  Response = 0xa2,
  Set = 0xa3,
  GetBulk = 0xa5,
  Report = 0xa8
};
enum class ErrorStatus : std::uint8_t {
  None = 0,
  TooBig = 1,
  NoSuchName = 2,
  General = 5,
  Authorization = 16,
  NotWritable = 17
};

struct Pdu {
  PduType type = PduType::Get;
  std::int32_t request_id = 0;
  std::int32_t error_status = 0;  // in GetBulk: non-repeaters
  std::int32_t error_index = 0;   // in GetBulk: max-repetitions
  std::string bindings;           // encoded, one after another
};

/// Appends to a Pdu's `bindings`. False, with nothing appended, if BER or a datagram cannot hold it.
bool append_binding(std::string& bindings, const Binding& binding);
std::optional<std::vector<Oid>> decode_names(std::string_view bindings);

std::optional<Version> decode_version(std::string_view datagram);

struct CommunityMessage {
  Version version = Version::V2c;
  std::string community;
  Pdu pdu;
};

std::string encode(const CommunityMessage& message);
std::optional<CommunityMessage> decode_community_message(std::string_view datagram);

struct ScopedPdu {
  std::string engine_id;
  std::string context;
  Pdu pdu;
};

std::string encode(const ScopedPdu& scoped);
std::optional<ScopedPdu> decode_scoped_pdu(std::string_view bytes);

struct UsmMessage {
  std::int32_t id = 0;
  std::int32_t max_size = max_datagram_bytes;
  bool authenticated = false;
  bool encrypted = false;
  bool reportable = false;
  std::string engine_id;
  Nonce nonce;
  std::string user;
  std::string signature;
  std::size_t signature_offset = 0;  // in the decoded datagram
  std::string payload;               // an encoded ScopedPdu, encrypted or not
};

/// Signs an authenticated message with `keys`.
std::string encode(const UsmMessage& message, const LocalKeys* keys);
std::optional<UsmMessage> decode_usm_message(std::string_view datagram);

}  // namespace weft::snmp
