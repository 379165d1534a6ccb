#include <algorithm>
#include <charconv>

#include "sim/traffic/osu_fit.hpp"
#include "support/error.hpp"
#include "support/line_end.hpp"
#include "support/log.hpp"
#include "support/registry.hpp"
#include "support/terminal_text.hpp"

namespace weft::traffic {
namespace {

/// `fields` starts after "# OSU". Accelerator builds write "MPI-CUDA" and the like.
const OsuBenchmark* benchmark_titled(Scanner fields) {
  if (!fields.take("MPI")) return nullptr;
  if (fields.take("-")) fields.take_word();
  for (const OsuBenchmark& benchmark : osu_benchmarks) {
    if (Scanner rest = fields; take_words(rest, benchmark.title) && rest.take("Test")) return &benchmark;
  }
  return nullptr;
}

class Reader {
 public:
  explicit Reader(TextFile file) : ends_in_line_(ends_within_line(file.text)), lines_(std::move(file)) {}

  std::vector<OsuTable> read() && {
    std::string buffer;
    while (const auto given = lines_.next()) {
      const std::string_view line = plain_text(*given, buffer);
      Scanner fields(line, &lines_);
      skip_rank_label(fields);
      if (fields.take("#")) {
        read_comment(fields);
      } else if (open_) {
        read_row(fields);
      }
    }
    if (ends_in_line_ && short_row_line_ != 0 && short_row_line_ == lines_.line_number())
      lines_.fail("the file is cut off inside this row");
    if (open_ && tables_.back().rows.empty()) lines_.fail("the file is cut off before the table's first row");
    std::erase_if(tables_, [](const OsuTable& table) { return table.rows.empty(); });
    if (tables_.empty()) {
      throw InputError(lines_.file_name(),
                       fmt::format("holds no table under a '# OSU MPI ... Test' line of {}",
                                   registered_names(osu_benchmarks)));
    }
    return std::move(tables_);
  }

 private:
  std::string place() const { return fmt::format("{}:{}", lines_.file_name(), lines_.line_number()); }

  void read_comment(Scanner& fields) {
    if (fields.take("OSU")) {
      const OsuBenchmark* benchmark = benchmark_titled(fields);
      open_ = benchmark != nullptr;
      last_bytes_.reset();
      if (open_) tables_.push_back({.benchmark = benchmark, .origin = place()});
      if (!open_)
        warn(fmt::format("{}: passed over, as Weft does not predict 'OSU {:.80}'", place(), fields.rest()));
    } else if (open_ && fields.take("Datatype:")) {
      // With several types, the sizes start again for each under the one title.
      const OsuTable& before = tables_.back();
      if (last_bytes_) tables_.push_back({before.benchmark, before.window, before.ranks, {}, place()});
      last_bytes_.reset();
    } else if (open_ && take_words(fields, "[ pairs:")) {
      OsuTable& table = tables_.back();
      table.ranks = 2 * fields.number("a number of pairs", max_unicast_lid);
      if (!take_words(fields, "] [ window size:"))
        lines_.fail("expected one window size; -V output is not read");
      table.window = fields.number("a window size", max_window);
      if (table.ranks == 0 || table.window == 0) lines_.fail("pairs and window size must be above 0");
    }
  }

  /// Other programs write into the same log, so only a line that starts with two numbers is a row.
  void read_row(Scanner& fields) {
    const std::string_view size = fields.take_word();
    const std::string_view figure = fields.take_word();
    const auto numeric = [](std::string_view word, std::string_view signs) {
      return !word.empty() && word.find_first_not_of(signs) == std::string_view::npos;
    };
    if (!numeric(size, "0123456789")) return;
    if (figure.empty()) short_row_line_ = lines_.line_number();
    if (!numeric(figure, "0123456789.,-+eE") && figure != "nan" && figure != "-nan" && figure != "inf")
      return;
    const bool words_follow = fields.rest().find_first_not_of("0123456789. \t") != std::string_view::npos;
    if (numeric(figure, "0123456789") && words_follow) return;  // OSU's figures have decimals
    OsuRow row;
    if (std::from_chars(size.begin(), size.end(), row.bytes).ec != std::errc{} ||
        row.bytes > max_message_bytes)
      lines_.fail(fmt::format("a message of {:.40} bytes is past the limit of {}", size, max_message_bytes));
    const auto [end, fault] = std::from_chars(figure.begin(), figure.end(), row.value);
    if (fault != std::errc{} || end != figure.end() || !(row.value >= 0 && row.value < 1e15))
      lines_.fail(fmt::format("expected a figure such as 12.34, found '{:.40}'", figure));
    if (fields.rest().ends_with("Fail")) lines_.fail("the benchmark's own validation failed");
    if (!figure.substr(0, figure.size() - std::min<std::size_t>(2, figure.size())).ends_with('.'))
      short_row_line_ = fields.rest().empty() ? lines_.line_number() : 0;
    OsuTable& table = tables_.back();
    if (last_bytes_ && row.bytes <= *last_bytes_)
      lines_.fail(fmt::format("size {} follows {} with no '# OSU' title or '# Datatype:' line between",
                              row.bytes, *last_bytes_));
    last_bytes_ = row.bytes;
    if (++rows_ > max_log_rows) lines_.fail(fmt::format("more than {} rows", max_log_rows));
    if (row.value > 0 && (row.bytes > 0 || table.benchmark->gives_time)) table.rows.push_back(row);
  }

  bool ends_in_line_;
  LineReader lines_;
  std::vector<OsuTable> tables_;
  bool open_ = false;
  std::optional<std::uint64_t> last_bytes_;  // of the open table
  std::size_t rows_ = 0;
  std::size_t short_row_line_ = 0;  // the last row that lacked its two decimals
};

}  // namespace

std::vector<OsuTable> read_osu_output(TextFile file) { return Reader(std::move(file)).read(); }

}  // namespace weft::traffic
