// The values of one agent, in walk order and at about 35 bytes each.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "wire/snmp/value.hpp"

namespace weft::snmp {

class Mib {
 public:
  class Builder;

  std::size_t size() const { return records_.size(); }
  std::size_t memory_bytes() const { return pool_.size() + records_.size() * sizeof(Record); }
  Binding operator[](std::size_t position) const;

  /// The position of the first name that is not before `name`, and of the first that is after it.
  std::size_t lower_bound(const Oid& name) const;
  std::size_t upper_bound(const Oid& name) const;
  std::optional<Value> find(const Oid& name) const;

 private:
  /// At `offset` lie the name, in a code whose byte order is walk order, and then the value.
  struct Record {
    std::uint32_t offset;
    std::uint32_t value_size;
    std::uint16_t key_size;
    Type type;
  };
  std::string_view key(const Record& record) const { return {pool_.data() + record.offset, record.key_size}; }

  std::string pool_;
  std::vector<Record> records_;
};

class Mib::Builder {
 public:
  void add(const Oid& name, const Value& value);
  std::size_t size() const { return mib_.size(); }
  /// Of several values under one name, the last stays.
  Mib finish() &&;

 private:
  Mib mib_;
};

/// All that one agent serves, or was seen to serve.
struct Walk {
  std::string label;  // the agent's address, or its file's name without the extension
  Mib values;
  std::map<std::string, Mib> contexts;  // by what follows the @ in "community@10"
};

}  // namespace weft::snmp
