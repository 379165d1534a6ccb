// Walks a list of columns with as few requests as it can: a reply that runs past one column starts the next.
// Forwarding and ARP tables come last, so that an agent or a limit that gives out in them loses nothing else.
#pragma once

#include <unordered_map>

#include "discovery/ethernet/rule.hpp"
#include "wire/snmp/session.hpp"

namespace weft::eth {

class ColumnWalk {
 public:
  /// Walks the polled columns below `subtree`, and keeps at most `max_values`.
  ColumnWalk(const snmp::Oid& subtree, Tolerances tolerances, unsigned bulk_size, std::size_t max_values);

  bool done() const { return column_ == columns_.size(); }
  /// The next request asks for `bulk_size` values after `cursor`.
  const snmp::Oid& cursor() const { return cursor_; }
  unsigned bulk_size() const { return bulk_size_; }
  void accept(const snmp::Reply& reply);

  /// Why values may be missing.
  const std::vector<std::string>& problems() const { return problems_; }
  /// The columns that were not read to their end.
  const std::set<snmp::Column>& unfinished() const { return unfinished_; }
  snmp::Mib finish() && { return std::move(values_).finish(); }

 private:
  bool accept(const snmp::Binding& binding);
  void accept_failure(snmp::Reply::Status status);
  void go_to(std::size_t column);
  void skip_mib();
  void give_up(std::string_view why);

  std::vector<const snmp::ColumnInfo*> columns_;
  std::size_t first_long_column_;  // where the order of names starts again
  Tolerances tolerances_;
  unsigned full_bulk_size_;
  unsigned bulk_size_;
  std::size_t max_values_;
  std::size_t column_ = 0;
  snmp::Oid cursor_;
  std::unordered_map<std::size_t, unsigned> seen_;  // how often each row of this column came, by hash
  unsigned stalls_ = 0;                             // columns in a row that timed out
  snmp::Mib::Builder values_;
  std::vector<std::string> problems_;
  std::set<snmp::Column> unfinished_;
};

}  // namespace weft::eth
