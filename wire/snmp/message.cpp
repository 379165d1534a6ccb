#include "wire/snmp/message.hpp"

#include <array>

#include "wire/snmp/net_snmp.hpp"

namespace weft::snmp {
namespace {

constexpr u_char sequence_tag = ASN_SEQUENCE | ASN_CONSTRUCTOR;
constexpr int usm_model = 3;
constexpr std::int32_t least_max_size = 484;

/// Reads elements in turn. After the first fault, here or in a nested reader, all reads give nothing.
class Reader {
 public:
  Reader(std::string_view bytes, bool& sound) : rest_(bytes), sound_(sound) {}

  std::string_view rest() const { return rest_; }
  u_char next_tag() const { return rest_.empty() ? 0 : rest_.front(); }
  Reader enter(u_char tag = sequence_tag) { return {content(tag), sound_}; }

  std::string_view content(u_char tag) {
    std::size_t size = rest_.size();
    u_char found = 0;
    const u_char* start = expect(tag) ? asn_parse_header(unsigned_bytes(rest_), &size, &found) : nullptr;
    return advance(start != nullptr ? start + size : nullptr) ? view_of(start, size) : std::string_view();
  }

  std::int32_t integer() {
    std::size_t size = rest_.size();
    u_char found = 0;
    long value = 0;
    advance(expect(ASN_INTEGER) ? asn_parse_int(unsigned_bytes(rest_), &size, &found, &value, sizeof value)
                                : nullptr);
    return static_cast<std::int32_t>(value);
  }

  Oid name() {
    std::size_t size = rest_.size();
    u_char found = 0;
    std::array<oid, max_oid_arcs> arcs{};
    std::size_t count = arcs.size();
    const bool read = advance(expect(ASN_OBJECT_ID)
                                  ? asn_parse_objid(unsigned_bytes(rest_), &size, &found, arcs.data(), &count)
                                  : nullptr);
    return {arcs.begin(), arcs.begin() + (read ? count : 0)};
  }

 private:
  bool expect(u_char tag) const { return sound_ && rest_.size() >= 2 && next_tag() == tag; }

  bool advance(const u_char* end) {
    sound_ = sound_ && end != nullptr && end <= unsigned_bytes(rest_) + rest_.size();
    rest_.remove_prefix(sound_ ? end - unsigned_bytes(rest_) : rest_.size());
    return sound_;
  }

  std::string_view rest_;
  bool& sound_;
};

/// Empty if the content is too long for a datagram.
std::string element(u_char tag, std::string_view content) {
  std::array<u_char, 8> header{};
  std::size_t room = header.size();
  const u_char* end = asn_build_header(header.data(), &room, tag, content.size());
  if (end == nullptr) return {};
  return std::string(view_of(header.data(), end - header.data())).append(content);
}

std::string integer_element(long value) {
  std::array<u_char, 16> bytes{};
  std::size_t room = bytes.size();
  const u_char* end = asn_build_int(bytes.data(), &room, ASN_INTEGER, &value, sizeof value);
  return std::string(view_of(bytes.data(), end - bytes.data()));
}

std::string encode(const Pdu& pdu) {
  return element(raw(pdu.type), integer_element(pdu.request_id) + integer_element(pdu.error_status) +
                                    integer_element(pdu.error_index) + element(sequence_tag, pdu.bindings));
}

Pdu read_pdu(Reader& outer) {
  const u_char tag = outer.next_tag();
  Reader fields = outer.enter(tag);
  return {static_cast<PduType>(tag), fields.integer(), fields.integer(), fields.integer(),
          std::string(fields.content(sequence_tag))};
}

template <class T>
std::optional<T> if_sound(bool sound, T value) {
  return sound ? std::optional<T>(std::move(value)) : std::nullopt;
}

}  // namespace

bool append_binding(std::string& bindings, const Binding& binding) {
  const Value& value = binding.value;
  if (!is_encodable(binding.name)) return false;
  std::array<oid, max_oid_arcs> name;
  std::copy(binding.name.begin(), binding.name.end(), name.begin());
  std::size_t name_size = binding.name.size();

  const auto bits = static_cast<std::uint64_t>(value.number);
  const long number = value.number;
  const counter64 wide{bits >> 32, bits & UINT32_MAX};
  std::vector<oid> arcs;
  const auto memory = [](const auto* first, std::size_t count) {
    return std::string_view(reinterpret_cast<const char*>(first), count * sizeof *first);
  };
  std::string_view content = value.bytes;
  if (is_numeric(value.type)) content = value.type == Type::Counter64 ? memory(&wide, 1) : memory(&number, 1);
  if (value.type == Type::ObjectId) {
    for (const std::uint32_t arc : parse_oid(value.bytes).value_or(Oid{0, 0})) arcs.push_back(arc);
    content = memory(arcs.data(), arcs.size());
  }

  const std::size_t start = bindings.size();
  std::size_t room = std::min(max_datagram_bytes, 5 * name_size + content.size() + 32);
  bindings.resize(start + room);
  const u_char* end = snmp_build_var_op(unsigned_bytes(bindings) + start, name.data(), &name_size,
                                        raw(value.type), content.size(), unsigned_bytes(content), &room);
  bindings.resize(end != nullptr ? end - unsigned_bytes(bindings) : start);
  return end != nullptr;
}

std::optional<std::vector<Oid>> decode_names(std::string_view bindings) {
  bool sound = true;
  std::vector<Oid> names;
  for (Reader list(bindings, sound); sound && !list.rest().empty();) {
    Reader binding = list.enter();
    names.push_back(binding.name());
    binding.content(binding.next_tag());
  }
  return if_sound(sound, std::move(names));
}

std::optional<Version> decode_version(std::string_view datagram) {
  bool sound = true;
  const std::int32_t number = Reader(datagram, sound).enter().integer();
  return if_sound(sound && (number == 0 || number == 1 || number == 3), static_cast<Version>(number));
}

std::string encode(const CommunityMessage& message) {
  return element(sequence_tag, integer_element(raw(message.version)) +
                                   element(ASN_OCTET_STR, message.community) + encode(message.pdu));
}

std::optional<CommunityMessage> decode_community_message(std::string_view datagram) {
  bool sound = true;
  Reader fields = Reader(datagram, sound).enter();
  CommunityMessage message{static_cast<Version>(fields.integer()), std::string(fields.content(ASN_OCTET_STR)),
                           read_pdu(fields)};
  return if_sound(sound, std::move(message));
}

std::string encode(const ScopedPdu& scoped) {
  return element(sequence_tag, element(ASN_OCTET_STR, scoped.engine_id) +
                                   element(ASN_OCTET_STR, scoped.context) + encode(scoped.pdu));
}

std::optional<ScopedPdu> decode_scoped_pdu(std::string_view bytes) {
  bool sound = true;
  Reader fields = Reader(bytes, sound).enter();
  ScopedPdu scoped{std::string(fields.content(ASN_OCTET_STR)), std::string(fields.content(ASN_OCTET_STR)),
                   read_pdu(fields)};
  return if_sound(sound, std::move(scoped));
}

std::string encode(const UsmMessage& message, const LocalKeys* keys) {
  const char flags = static_cast<char>((message.authenticated ? 1 : 0) | (message.encrypted ? 2 : 0) |
                                       (message.reportable ? 4 : 0));
  const std::string header =
      element(sequence_tag, integer_element(message.id) + integer_element(message.max_size) +
                                element(ASN_OCTET_STR, {&flags, 1}) + integer_element(usm_model));
  const std::string blank(message.authenticated ? keys->signature_size() : 0, '\0');
  const std::string salt = element(ASN_OCTET_STR, message.nonce.salt);
  const std::string security = element(
      sequence_tag, element(ASN_OCTET_STR, message.engine_id) + integer_element(message.nonce.engine_boots) +
                        integer_element(message.nonce.engine_time) + element(ASN_OCTET_STR, message.user) +
                        element(ASN_OCTET_STR, blank) + salt);
  const std::string payload = message.encrypted ? element(ASN_OCTET_STR, message.payload) : message.payload;
  std::string datagram = element(
      sequence_tag, integer_element(raw(Version::V3)) + header + element(ASN_OCTET_STR, security) + payload);
  if (message.authenticated && !datagram.empty()) {
    const std::size_t offset = datagram.size() - payload.size() - salt.size() - blank.size();
    datagram.replace(offset, blank.size(), keys->sign(datagram));
  }
  return datagram;
}

std::optional<UsmMessage> decode_usm_message(std::string_view datagram) {
  bool sound = true;
  Reader fields = Reader(datagram, sound).enter();
  fields.integer();
  Reader header = fields.enter();
  UsmMessage message{.id = header.integer(), .max_size = header.integer()};
  const std::string_view flags = header.content(ASN_OCTET_STR);
  if (header.integer() != usm_model || flags.size() != 1 || message.max_size < least_max_size)
    return std::nullopt;
  message.authenticated = (flags[0] & 1) != 0;
  message.encrypted = (flags[0] & 2) != 0;
  message.reportable = (flags[0] & 4) != 0;

  Reader security = fields.enter(ASN_OCTET_STR).enter();
  message.engine_id = security.content(ASN_OCTET_STR);
  message.nonce.engine_boots = security.integer();
  message.nonce.engine_time = security.integer();
  message.user = security.content(ASN_OCTET_STR);
  const std::string_view signature = security.content(ASN_OCTET_STR);
  message.nonce.salt = security.content(ASN_OCTET_STR);
  message.payload = message.encrypted ? fields.content(ASN_OCTET_STR) : fields.rest();
  if (!sound || (message.encrypted && !message.authenticated) || message.user.size() > 32)
    return std::nullopt;
  message.signature = signature;
  message.signature_offset = signature.data() - datagram.data();
  return message;
}

}  // namespace weft::snmp
