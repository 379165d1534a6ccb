#include "sim/traffic/matrix.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "support/csv_input.hpp"
#include "support/error.hpp"
#include "topologies/identifiers.hpp"

namespace weft::traffic {
namespace {

using Volumes = std::map<std::pair<Rank, Rank>, double>;

constexpr double max_volume = 1e30;

bool has_letter(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return std::isalpha(c) != 0; });
}

Volumes read_list(const std::vector<CsvRow>& rows, Matrix& matrix) {
  const bool named = !rows.empty() && has_letter(rows.front().text("source"));
  const bool sized = !rows.empty() && rows.front().has_column("bytes");
  std::map<std::string_view, Rank> ranks;
  const auto rank = [&](const CsvRow& row, std::string_view column) -> Rank {
    if (!named) return row.integer(column, 0, max_unicast_lid);
    if (!has_letter(row.text(column))) row.expected(column, "a host name, as in the first row");
    const auto [entry, fresh] = ranks.emplace(row.text(column), matrix.hosts.size());
    if (fresh) matrix.hosts.emplace_back(entry->first);
    return entry->second;
  };
  Volumes volumes;
  for (const CsvRow& row : rows) {
    const Rank from = rank(row, "source");
    const Rank to = rank(row, "destination");
    if (!sized && row.cells().size() > 2 && !row.cells()[2].empty() && &row == &rows.front())
      row.fail("there are more than two columns, but none is headed 'bytes'");
    volumes[{from, to}] += sized ? row.number("bytes", 0, max_volume) : 1;
    matrix.ranks = std::max({matrix.ranks, from + 1, to + 1});
  }
  return volumes;
}

/// Row i, column j is what rank i sends to rank j. Title rows come before the first that starts with a
/// number, or would make the grid square.
Volumes read_grid(const TextFile& file, Matrix& matrix) {
  std::vector<CsvRow> rows = read_csv_grid(file);
  const auto starts_grid = [&](const CsvRow& row) {
    const std::size_t rows_left = &rows.back() - &row + 1;
    return row.number_at(0) || (row.number_at(1) && row.cells().size() == rows_left);
  };
  const auto start = std::ranges::find_if(rows, starts_grid);
  if (start == rows.end() && !rows.empty() && !has_letter(rows.back().cells().front().substr(0, 1)) &&
      rows.back().cells().size() == 1)
    rows.back().fail("split the cells with commas, semicolons, tabs or bars, not with blanks");
  rows.erase(rows.begin(), start);
  matrix.ranks = rows.size();
  Volumes volumes;
  for (Rank from = 0; from < matrix.ranks; ++from) {
    const CsvRow& row = rows[from];
    const std::size_t width = row.cells().size();
    if (width != matrix.ranks) {
      row.fail(
          fmt::format("{} cells in a grid of {} rows; give a square grid of numbers, or the headings "
                      "source, destination and bytes",
                      width, matrix.ranks));
    }
    for (Rank to = 0; to < matrix.ranks; ++to) {
      const auto volume = row.number_at(to);
      if (!volume || !(*volume >= 0 && *volume <= max_volume))
        row.fail(fmt::format("expected a number from 0 to {}, found '{}'", max_volume, row.cells()[to]));
      if (*volume > 0) volumes[{from, to}] = *volume;
    }
  }
  return volumes;
}

}  // namespace

Matrix read_matrix(const TextFile& file) {
  Matrix matrix;
  const auto rows = try_read_csv(file, {{"source", true, {"src", "from", "sender"}},
                                        {"destination", true, {"dst", "dest", "to", "receiver", "target"}},
                                        {"bytes", false, {"volume", "size", "weight"}}});
  double total = 0;
  for (const auto& [pair, volume] : rows ? read_list(*rows, matrix) : read_grid(file, matrix)) {
    if (pair.first == pair.second || volume == 0) continue;
    matrix.transfers.push_back({pair.first, pair.second, volume});
    total += volume;
  }
  if (matrix.transfers.empty()) {
    throw InputError(file.name,
                     "holds no traffic between two ranks; give the headings source, destination and "
                     "bytes, or a square grid of numbers");
  }
  for (Transfer& transfer : matrix.transfers)
    transfer.volume = transfer.volume / total * matrix.transfers.size();
  return matrix;
}

}  // namespace weft::traffic
