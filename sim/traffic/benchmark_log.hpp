// What the readers of benchmark logs, and the fits to them, have in common.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "topologies/scanner.hpp"

namespace weft::traffic {

constexpr std::size_t max_log_rows = 100'000;

/// Passes over the label that a launcher puts before each line: "0: ", "[0] " or "[1,0]<stdout>:".
void skip_rank_label(Scanner& fields);
/// Takes blank-separated words, however many blanks stand between them.
bool take_words(Scanner& fields, std::string_view words);

/// How far a prediction is from a measured row, as a share of the measured figure.
struct Miss {
  std::uint64_t bytes = 0;
  double share = 0;
};

struct TableError {
  std::string benchmark;
  std::string origin;
  std::size_t ranks_per_port = 1;  // in the placement that the table was predicted with
  std::vector<Miss> misses;        // not empty

  double rms() const;
  double median() const;
  Miss worst() const;
};

/// The rows of all the tables.
TableError overall_error(std::span<const TableError> tables);

}  // namespace weft::traffic
