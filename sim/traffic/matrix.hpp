// A user's traffic matrix in CSV: rows of source, destination and bytes, or a square grid of numbers.
#pragma once

#include "sim/traffic/patterns.hpp"
#include "support/text_input.hpp"

namespace weft::traffic {

struct Matrix {
  Rank ranks = 0;
  std::vector<std::string> hosts;   // by rank, if the file names hosts in place of ranks
  std::vector<Transfer> transfers;  // one a pair, in order; volumes are scaled to a mean of 1
};

/// Rows of one pair add up; zeros and what a rank sends to itself are left out. Throws InputError.
Matrix read_matrix(const TextFile& file);

}  // namespace weft::traffic
