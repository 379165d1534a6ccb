#include "discovery/ethernet/column_walk.hpp"

#include <algorithm>

namespace weft::eth {
namespace {

using namespace snmp;

constexpr unsigned max_stalls = 4;
constexpr unsigned max_time_marks = 2;
constexpr std::size_t max_value_bytes = 4096;

std::size_t hash_from(const Oid& name, std::size_t first) {
  const std::size_t start = std::min(first, name.size());
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(name.data() + start), (name.size() - start) * sizeof name[0]});
}

/// Whether it is in a table that has a row for each station.
bool is_long(const ColumnInfo* column) {
  using enum Column;
  static const std::set<Column> long_columns = [] {
    std::set<Column> all;
    for (const Column one :
         {ipNetToMediaType, ipNetToPhysicalType, dot1dTpFdbPort, dot1qTpFdbPort, ieee8021QBridgeTpFdbPort})
      std::ranges::copy(table_of(one), std::inserter(all, all.end()));
    return all;
  }();
  return long_columns.contains(column->id);
}

}  // namespace

ColumnWalk::ColumnWalk(const Oid& subtree, Tolerances tolerances, unsigned bulk_size, std::size_t max_values)
    : tolerances_(tolerances), full_bulk_size_(bulk_size), bulk_size_(bulk_size), max_values_(max_values) {
  for (const ColumnInfo& column : columns()) {
    if (column.use != ColumnUse::Served && starts_with(column.oid, subtree)) columns_.push_back(&column);
  }
  first_long_column_ =
      std::stable_partition(columns_.begin(), columns_.end(), std::not_fn(is_long)) - columns_.begin();
  go_to(0);
}

void ColumnWalk::go_to(std::size_t column) {
  column_ = column;
  if (!seen_.empty()) seen_ = {};
  if (!done()) cursor_ = columns_[column]->oid;
}

/// Some agents end their view at a MIB that they lack, though later ones answer.
void ColumnWalk::skip_mib() {
  constexpr std::size_t mib_arcs = 7;
  const Oid mib(cursor_.begin(), cursor_.begin() + mib_arcs);
  do {
    go_to(column_ + 1);
  } while (!done() && column_ != first_long_column_ && starts_with(cursor_, mib));
}

void ColumnWalk::give_up(std::string_view why) {
  problems_.push_back(fmt::format("{} at {}; the rest was not read", why, columns_[column_]->name));
  for (; !done(); go_to(column_ + 1)) unfinished_.insert(columns_[column_]->id);
}

void ColumnWalk::accept(const Reply& reply) {
  if (reply.status != Reply::Status::Data || reply.bindings.empty()) return accept_failure(reply.status);
  if (stalls_ > 0) bulk_size_ = full_bulk_size_;
  stalls_ = 0;
  const std::size_t column = column_;
  const Oid before = cursor_;
  for (const Binding& binding : reply.bindings) {
    if (!accept(binding)) break;
  }
  if (column_ == column && cursor_ == before) go_to(column_ + 1);
}

/// False if the rest of the reply is of no use.
bool ColumnWalk::accept(const Binding& binding) {
  const Oid& name = binding.name;
  if (binding.value.type == Type::EndOfMibView) {
    skip_mib();
    return false;
  }
  while (!done() && !starts_with(name, columns_[column_]->oid) && (name > cursor_ || !seen_.empty())) {
    const bool backwards = name < cursor_;
    go_to(column_ + 1);
    if (backwards || column_ == first_long_column_) return false;
  }
  if (done() || !starts_with(name, columns_[column_]->oid)) return !done();

  const ColumnInfo& column = *columns_[column_];
  const bool filtered = column.use == ColumnUse::TimeMarked && tolerances_.endless_walks &&
                        name.size() >= column.oid.size() + (column.id == Column::dot1qVlanFdbId ? 2 : 3);
  const bool repeated =
      ++seen_[hash_from(name, column.oid.size() + (filtered ? 1 : 0))] > (filtered ? max_time_marks : 1);
  if (repeated || (name <= cursor_ && !tolerances_.unordered_walks)) {
    if (!filtered || !repeated)
      problems_.push_back(fmt::format("{} goes backwards or round in a circle", column.name));
    go_to(column_ + 1);
    return false;
  }
  if (values_.size() == max_values_ || seen_.size() > max_values_) {
    give_up(fmt::format("reached the limit of {} values", max_values_));
    return false;
  }
  if (!is_exception(binding.value.type) && binding.value.bytes.size() <= max_value_bytes)
    values_.add(name, binding.value);
  cursor_ = name;
  return true;
}

void ColumnWalk::accept_failure(Reply::Status status) {
  using enum Reply::Status;
  if (status == NoSuchName) return skip_mib();
  if (status == Refused) return give_up("refused");
  if (tolerances_.smaller_bulks && bulk_size_ > 1) {
    bulk_size_ = std::max(1U, bulk_size_ / 4);
    return;
  }
  const std::string_view what = status == Timeout  ? "timed out"
                                : status == TooBig ? "answered tooBig"
                                                   : "answered with an error";
  if (!tolerances_.skip_stalled || ++stalls_ > max_stalls) return give_up(what);
  problems_.push_back(fmt::format("{} at {}", what, columns_[column_]->name));
  unfinished_.insert(columns_[column_]->id);
  go_to(column_ + 1);
}

}  // namespace weft::eth
