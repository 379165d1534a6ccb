#include "analysis/counters/pm_info.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "analysis/counters/counter_table.hpp"
#include "topologies/scanner.hpp"

namespace weft::analysis {
namespace {

/// ibdiagnet2 writes -1, or 64 bits of ones, for a counter that it could not read.
std::string plain_counter(const std::string& cell) {
  Scanner digits(cell);
  const auto number = Scanner(cell).take("0x") ? digits.take_number(16) : digits.take_number();
  if (number && digits.rest().empty()) return *number >= UINT64_MAX - 1 ? "" : std::to_string(*number);
  return cell == "-1" || cell == "-2" || plain_name(cell) == "err" ? "" : cell;
}

}  // namespace

bool has_pm_info(const TextFile& file) {
  static const RE2 start(R"((?i)(?:^|[\r\n])[ \t]*START_PM_INFO[ \t,]*[\r\n])");
  return RE2::PartialMatch(file.text, start);
}

TextFile pm_info_table(TextFile file) {
  TextFile table{file.name};
  LineReader lines(std::move(file));
  std::vector<std::string> headings;
  bool inside = false;
  while (const auto line = lines.next()) {
    if (inside && Scanner(*line).take("END_PM_INFO")) return table;
    if (!inside || line->find_first_not_of(", \t") == std::string_view::npos) {
      inside = inside || plain_name(*line) == "startpminfo";
      table.text += '\n';
      continue;
    }
    auto cells = split_csv_line(*line, ',');
    if (!cells) lines.fail("a quote is not closed");
    if (cells->size() < headings.size())
      lines.fail(fmt::format("{} of the {} columns of PM_INFO", cells->size(), headings.size()));
    for (std::size_t i = 0; i < headings.size(); ++i) {
      if (!headings[i].ends_with("guid")) (*cells)[i] = plain_counter((*cells)[i]);
    }
    if (headings.empty()) std::ranges::transform(*cells, std::back_inserter(headings), plain_name);
    table.text += fmt::format("{}\n", fmt::join(*cells, ","));
  }
  lines.fail("the file is cut off: END_PM_INFO is missing");
}

}  // namespace weft::analysis
