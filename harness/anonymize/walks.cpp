#include "harness/anonymize/walks.hpp"

#include <algorithm>
#include <bit>

#include "harness/anonymize/port_words.hpp"
#include "harness/anonymize/texts.hpp"
#include "harness/ethernet/recorded_check.hpp"
#include "support/whole_number.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::harness {
namespace {

using snmp::Column;
using snmp::Oid;
using snmp::Value;

enum class Content : std::uint8_t {
  DeviceName,  // these four are the roles of texts
  ChassisId,
  PortName,
  FreeText,
  Omitted,
  Number,
  Model,  // an OID below the vendor's
  Mac,
  Address,
  Mask,
  BridgeId,
  Flags,  // up to four bytes
  PortList,
};

/// So many plain numbers, and what follows them.
struct IndexForm {
  enum class Tail : std::uint8_t { None, Ipv4, TypedAddress, Mac };
  std::size_t numbers;
  Tail tail;
};

constexpr IndexForm numbers(std::size_t most) { return {most, IndexForm::Tail::None}; }
constexpr IndexForm ipv4_after(std::size_t count) { return {count, IndexForm::Tail::Ipv4}; }
constexpr IndexForm address_after(std::size_t count) { return {count, IndexForm::Tail::TypedAddress}; }
constexpr IndexForm mac_after(std::size_t count) { return {count, IndexForm::Tail::Mac}; }

struct Treatment {
  Column column;
  Content content;
  IndexForm index;

  std::optional<TextRole> role() const {
    return content <= Content::FreeText ? std::optional(static_cast<TextRole>(content)) : std::nullopt;
  }
};

constexpr Treatment treatments[] = {
#define WEFT_TREATMENT(column, content, index) {Column::column, Content::content, index},
#include "harness/anonymize/treatments.def"
#undef WEFT_TREATMENT
};

KnownNames names_in(std::span<const snmp::Walk> walks) {
  KnownNames known;
  for (const snmp::Walk& walk : walks) {
    const snmp::Tables tables(walk.values);
    for (const Treatment& treatment : treatments) {
      for (const snmp::Row& row : tables[treatment.column]) {
        if (const auto role = treatment.role()) known.add(*role, row.value.bytes);
      }
    }
    if (tables[Column::ifDescr].empty() && tables[Column::ifName].empty()) {  // these may then name the ports
      for (const Column column : {Column::lldpLocPortDesc, Column::lldpV2LocPortDesc}) {
        for (const snmp::Row& row : tables[column]) known.add(TextRole::PortName, row.value.bytes);
      }
    }
    for (const Column column : {Column::ifDescr, Column::ifType, Column::ifName, Column::lldpLocPortId,
                                Column::dot1dBasePortIfIndex}) {
      for (const snmp::Row& row : tables[column]) {
        if (row.index.size() == 1) known.port_numbers.insert(std::to_string(row.index[0]));
      }
    }
  }
  return known;
}

bool is_mask(const std::string& bytes) {
  const auto bits = static_cast<std::uint32_t>(bytes.size() == 4 ? snmp::from_big_endian(bytes) : 1);
  return std::countl_one(bits) + std::countr_zero(bits) >= 32;
}

bool is_model(const std::string& text) {
  const std::optional<Oid> oid = snmp::parse_oid(text);
  return oid && oid->size() <= 16 && snmp::starts_with(*oid, {1, 3, 6, 1, 4, 1});
}

/// Some agents follow two hex digits with the names of the flags.
std::optional<std::string> flags_in(const std::string& bytes) {
  const auto decoded = snmp::parse_hex_bytes(bytes);
  if (bytes.size() <= 4 || (decoded && decoded->size() <= 4)) return bytes;
  return snmp::parse_hex_bytes(bytes.substr(0, 2)) ? std::optional(bytes.substr(0, 2)) : std::nullopt;
}

class WalkAnonymizer {
 public:
  WalkAnonymizer(const KnownNames& known, WalkPseudonyms& pseudonyms) : texts_(known, pseudonyms) {}

  snmp::Walk walk(const snmp::Walk& real) {
    snmp::Walk result{texts_.label(real.label), mib(real.values)};
    labels_.insert(real.label);
    for (const auto& [context, values] : real.contexts) {
      const std::string vlan = context.substr(context.starts_with("vlan-") ? 5 : 0);
      if (whole_number<std::uint16_t>(vlan)) result.contexts[vlan] = mib(values);
    }
    std::erase_if(result.contexts, [](const auto& entry) { return entry.second.size() == 0; });
    return result;
  }

  /// After all the walks.
  std::vector<eth::Link> links(std::span<const eth::Link> real) {
    const auto end = [&](const eth::End& at) {
      return eth::End{texts_.device_in_link(at.device, labels_.contains(at.device)),
                      texts_.port_in_link(at.port)};
    };
    std::vector<eth::Link> result;
    for (const eth::Link& link : real)
      result.push_back({.a = end(link.a), .b = end(link.b), .down = link.down});
    return result;
  }

 private:
  snmp::Mib mib(const snmp::Mib& real) {
    const snmp::Tables tables(real);
    snmp::Tables result;
    for (const Treatment& treatment : treatments) {
      for (const snmp::Row& row : tables[treatment.column]) {
        const std::optional<Oid> index = new_index(treatment.index, row.index);
        const std::optional<Value> value = index ? new_value(treatment, row, tables) : std::nullopt;
        if (value) result.add(treatment.column, *index, *value);
      }
    }
    result.sort();
    return result.to_mib();
  }

  /// Agents leave out or add the length before an address, and some number their forwarding rows.
  std::optional<Oid> new_index(IndexForm form, const Oid& index) {
    using enum IndexForm::Tail;
    if (index.size() <= form.numbers + (form.tail == Mac ? 1 : 0)) return index;
    const std::size_t start = form.numbers + (form.tail == TypedAddress ? 1 : 0);
    const std::set<std::size_t> sizes[] = {{}, {4}, {4, 6, 16}, {6}};
    for (const std::size_t size : sizes[raw(form.tail)]) {
      const bool has_length = index.size() == start + 1 + size && index[start] == size;
      const std::size_t first = start + (has_length ? 1 : 0);
      const auto bytes = index.size() == first + size ? snmp::bytes_in(index, first, size) : std::nullopt;
      if (!bytes) continue;
      const auto replaced = size == 6 ? texts_.mac(*bytes) : texts_.address(*bytes);
      if (replaced->size() != size) return std::nullopt;  // it was text
      return snmp::operator+(Oid(index.begin(), index.begin() + first), snmp::arcs_of(*replaced));
    }
    return std::nullopt;
  }

  /// An LLDP ID's subtype tells whether printable bytes are an address.
  std::string new_text(const Treatment& treatment, const snmp::Row& row, const snmp::Tables& tables) {
    const std::string& bytes = row.value.bytes;
    for (const snmp::LldpIdColumn& ids : snmp::lldp_id_columns()) {
      if (ids.id != treatment.column) continue;
      if (eth::names_a_part({0, bytes}) && is_plain_port_name(bytes)) return bytes;  // such as vmnic2
      const std::int64_t subtype = tables.number(ids.subtype, row.index);
      if (const auto mac = subtype == ids.mac_subtype ? texts_.mac(bytes) : std::nullopt) return *mac;
    }
    return texts_.value(*treatment.role(), bytes);
  }

  std::optional<std::string> new_bytes(const Treatment& treatment, const snmp::Row& row,
                                       const snmp::Tables& tables) {
    const std::string& bytes = row.value.bytes;
    const auto kept_if = [&](bool harmless) { return harmless ? std::optional(bytes) : std::nullopt; };
    if (bytes.empty()) return bytes;
    switch (treatment.content) {
      case Content::Model:
        return kept_if(is_model(bytes));
      case Content::Mac:
        return texts_.mac(bytes);
      case Content::Address:
        return texts_.address(bytes);
      case Content::Mask:
        return kept_if(is_mask(bytes));
      case Content::BridgeId:
        return texts_.bridge_id(bytes);
      case Content::Flags:
        return flags_in(bytes);
      case Content::PortList:
        return kept_if(bytes.size() < 4 || !snmp::is_printable(snmp::trimmed(bytes)) ||
                       snmp::trimmed(bytes).size() < 4);
      default:
        return new_text(treatment, row, tables);
    }
  }

  std::optional<Value> new_value(const Treatment& treatment, const snmp::Row& row,
                                 const snmp::Tables& tables) {
    const snmp::Type type = row.value.type;
    if (treatment.content == Content::Omitted || is_numeric(type) != (treatment.content == Content::Number))
      return std::nullopt;
    if (is_numeric(type)) return row.value;
    const std::optional<std::string> bytes = new_bytes(treatment, row, tables);
    if (!bytes) return std::nullopt;
    const bool type_fits = (type == snmp::Type::IpAddress && bytes->size() == 4) ||
                           (type == snmp::Type::ObjectId && treatment.content == Content::Model);
    return Value{type_fits ? type : snmp::Type::Octets, 0, *bytes};
  }

  TextAnonymizer texts_;
  std::set<std::string> labels_;
};

std::size_t value_count(std::span<const snmp::Walk> walks) {
  std::size_t count = 0;
  for (const snmp::Walk& walk : walks) {
    count += walk.values.size();
    for (const auto& entry : walk.contexts) count += entry.second.size();
  }
  return count;
}

}  // namespace

bool has_treatment(Column column) { return std::ranges::count(treatments, column, &Treatment::column) > 0; }

AnonymizedWalks anonymize_walks(std::span<const snmp::Walk> walks, std::span<const eth::Link> links,
                                WalkPseudonyms& pseudonyms) {
  const KnownNames known = names_in(walks);
  WalkPseudonyms seen(0);
  WalkAnonymizer rehearsal(known, seen);
  for (const snmp::Walk& walk : walks) rehearsal.walk(walk);
  pseudonyms.extend_in_order(seen);

  WalkAnonymizer anonymizer(known, pseudonyms);
  AnonymizedWalks result;
  for (const snmp::Walk& walk : walks) result.walks.push_back(anonymizer.walk(walk));
  std::erase_if(result.walks, [](const snmp::Walk& walk) { return value_count({&walk, 1}) == 0; });
  result.links = anonymizer.links(links);
  result.values_kept = value_count(result.walks);
  result.values_left_out = value_count(walks) - result.values_kept;

  const eth::Topology real = eth::infer_topology(walks), now = eth::infer_topology(result.walks);
  const eth::KnownPorts ports = known_ports(now, result.walks);
  result.self_check =
      compare_links(anonymizer.links(real.links), now, ports, device_finder(now, ports), {.complete = true})
          .score;
  return result;
}

}  // namespace weft::harness
