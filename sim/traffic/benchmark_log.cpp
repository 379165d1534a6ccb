#include "sim/traffic/benchmark_log.hpp"

#include <algorithm>
#include <cmath>

namespace weft::traffic {

void skip_rank_label(Scanner& fields) {
  if (fields.rest().find("<stdout>:") != std::string_view::npos) fields.until("<stdout>:");
  if (Scanner after = fields; after.take_number() && after.take(": ")) fields = after;
  if (Scanner after = fields; after.take("[") && after.take_number() && after.take("]")) fields = after;
}

bool take_words(Scanner& fields, std::string_view words) {
  for (Scanner wanted(words); !wanted.rest().empty();) {
    if (!fields.take(wanted.take_word())) return false;
  }
  return true;
}

double TableError::rms() const {
  double squares = 0;
  for (const Miss miss : misses) squares += miss.share * miss.share;
  return std::sqrt(squares / misses.size());
}

double TableError::median() const {
  std::vector<Miss> sorted = misses;
  std::ranges::sort(sorted, {}, &Miss::share);
  return (sorted[sorted.size() / 2].share + sorted[(sorted.size() - 1) / 2].share) / 2;
}

Miss TableError::worst() const { return std::ranges::max(misses, {}, &Miss::share); }

TableError overall_error(std::span<const TableError> tables) {
  TableError all{"all"};
  for (const TableError& table : tables)
    all.misses.insert(all.misses.end(), table.misses.begin(), table.misses.end());
  return all;
}

}  // namespace weft::traffic
