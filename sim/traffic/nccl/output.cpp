// Reads the tables of nccl-tests. A table starts at its column headings, and belongs to the title and the
// list of ranks before them. Older versions print no title, so the benchmark is then told by its columns.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "sim/traffic/nccl/fit.hpp"
#include "support/error.hpp"
#include "support/line_end.hpp"
#include "support/log.hpp"
#include "support/registry.hpp"
#include "support/terminal_text.hpp"

namespace weft::traffic {
namespace {

using Words = std::vector<std::string_view>;

Words words_in(Scanner fields) {
  Words words;
  while (!fields.rest().empty()) words.push_back(fields.take_word());
  return words;
}

bool is_count(std::string_view word) { return word.find_first_not_of("0123456789") == word.npos; }
bool is_name(std::string_view word) { return std::isalpha(static_cast<unsigned char>(word[0])) != 0; }

/// Whether the text has the benchmark's name, however it joins the words.
bool mentions(std::string text, const NcclBenchmark& benchmark) {
  std::string name(benchmark.pattern);
  for (std::string* own : {&text, &name}) {
    std::erase_if(*own, [](unsigned char letter) { return std::isalpha(letter) == 0; });
    for (char& letter : *own) letter = std::tolower(letter);
  }
  return text.find(name) != text.npos;
}

/// A table, with what tells its benchmark.
struct OpenTable : NcclTable {
  std::string title;
  std::string command;  // the last line before it that names a program of nccl-tests
  bool has_redop = false;
  bool has_root = false;
  std::size_t figures = 0;  // for out-of-place, and as many again for in-place

  // From the row with the highest bandwidth:
  double algbw = 0;
  double busbw = 0;
  std::string redop;
  bool rooted = false;
  bool checked = false;
  bool checked_in_place = false;

  bool has_bus_factor(double factor) const {
    return std::abs(busbw - factor * algbw) <= 0.016 + 0.002 * busbw;  // both are rounded
  }
  bool may_be(const NcclBenchmark& kind) const {
    if (rooted || !has_bus_factor(kind.bus_factor(ranks())) ||
        kind.sums == (redop.empty() || redop == "none"))
      return false;
    const bool exchanges = kind.pattern == "all-to-all";
    if (checked) return checked_in_place != exchanges;
    return kind.sums || !redop.empty() || has_redop == exchanges;
  }
  /// With two ranks, sendrecv_perf has the columns and the bus factor of an all-reduce.
  bool may_be_sendrecv() const { return !checked && has_bus_factor(1); }
};

class NcclReader {
 public:
  explicit NcclReader(TextFile file) : ends_in_line_(ends_within_line(file.text)), lines_(std::move(file)) {}

  std::vector<NcclTable> read() && {
    std::string buffer;
    while (const auto line = lines_.next()) {
      Scanner fields(plain_text(*line, buffer), &lines_);
      skip_rank_label(fields);
      if (fields.take("#")) {
        read_comment(fields);
      } else if (fields.rest().find("_perf") != std::string_view::npos) {
        command_ = fields.rest();
      } else if (open_) {
        read_row(words_in(fields));
      }
    }
    if (ends_in_line_ && broken_line_ != 0 && broken_line_ == lines_.line_number())
      lines_.fail("the file is cut off inside this row");
    close(false);
    if (!title_.empty())
      warn(fmt::format("{}: the file is cut off before the table of {:.80}", lines_.place(), title_));
    if (tables_.empty()) {
      throw InputError(lines_.file_name(),
                       fmt::format("holds no table under a '# size count type' line of {}",
                                   registered_names(nccl_benchmarks)));
    }
    return std::move(tables_);
  }

 private:
  void read_comment(const Scanner& comment) {
    Scanner fields = comment;
    const auto starts = [&](std::string_view words) { return take_words(fields = comment, words); };
    if (starts("Collective test starting:")) {
      close(false);
      if (!title_.empty())
        warn(fmt::format("{}: {:.80} printed no table before this", lines_.place(), title_));
      title_ = fields.take_word();
    } else if (starts("nThread")) {
      close(false);
      hosts_.clear();
      ranks_ = 0;
    } else if (starts("Rank")) {
      read_rank(fields);
    } else if (starts("size count type")) {
      open(words_in(fields));
    } else if (starts("Out of bounds values") && fields.rest().ends_with("FAILED")) {
      lines_.fail("the benchmark's own validation failed");
    } else if (starts("Avg bus bandwidth")) {
      close(true);
    } else if (const auto ranks = (fields = comment).take_number(); ranks && take_words(fields, "ranks on")) {
      const std::uint64_t machines = fields.number("a number of machines", max_unicast_lid);
      if (*ranks > max_unicast_lid || machines == 0 || *ranks < machines || *ranks % machines != 0)
        lines_.fail(fmt::format("expected up to {} ranks, equally many on each machine", max_unicast_lid));
      hosts_.assign(machines, {"", *ranks / machines});
      ranks_ = 0;
    }
  }

  void read_rank(Scanner fields) {
    const auto rank = fields.take_number();
    if (!rank) return;
    if (fields.take("Group") && fields.number("a group", max_unicast_lid) > 0)
      lines_.fail("the ranks are split into groups, which Weft does not fit");
    if (*rank == 0) ranks_ = 0;
    if (*rank != ranks_) lines_.fail(fmt::format("expected rank {}, found rank {}", ranks_, *rank));
    if (ranks_ == 0) {
      hosts_.clear();
      host_places_.clear();
    }
    if (++ranks_ > max_unicast_lid) lines_.fail(fmt::format("more than {} ranks", max_unicast_lid));
    fields.expect("Pid");
    fields.take_word();
    fields.expect("on");
    const auto [place, is_new] = host_places_.try_emplace(std::string(fields.take_word()), hosts_.size());
    if (is_new) hosts_.push_back({place->first});
    ++hosts_[place->second].ranks;
  }

  void open(const Words& headings) {
    close(false);
    if (hosts_.empty())
      lines_.fail(
          "no '# Rank' lines say where this table ran; restore them, or add '# N ranks on M machines'");
    const auto time = std::ranges::find(headings, "time");
    if (time == headings.end()) lines_.fail("expected a column 'time'; output with -C 1 is not read");
    const auto in_place = std::find(time + 1, headings.end(), "time");
    if (in_place == headings.end() || in_place - time < 4)
      lines_.fail("expected the columns 'time algbw busbw #wrong' twice; is the line cut off or wrapped?");
    if (++opened_ > max_tables) lines_.fail(fmt::format("more than {} tables", max_tables));
    open_ = OpenTable{{.hosts = hosts_, .origin = lines_.place()},
                      std::exchange(title_, ""),
                      std::exchange(command_, ""),
                      std::ranges::count(headings, "redop") > 0,
                      std::ranges::count(headings, "root") > 0,
                      static_cast<std::size_t>(in_place - time)};
  }

  double figure(std::string_view word) const {
    double value = 0;
    const auto [end, fault] = std::from_chars(word.begin(), word.end(), value);
    if (fault != std::errc{} || end != word.end() || !(value >= 0 && value < 1e15))
      lines_.fail(fmt::format("expected a figure such as 12.34, found '{:.40}'", word));
    return value;
  }

  /// Other programs write into the same log, so only a line that starts with two counts and a type is a row.
  void read_row(const Words& words) {
    OpenTable& table = *open_;
    if (words.empty() || !is_count(words[0]) || (words.size() > 1 && !is_count(words[1]))) return;
    if (words.size() > 2 && !is_name(words[2])) return;
    const bool has_redop = words.size() > 3 && table.has_redop && is_name(words[3]);
    const std::size_t time = 3 + (has_redop ? 1 : 0) + (table.has_root ? 1 : 0);
    if (words.size() < time + 2 * table.figures || std::ranges::count(words, "NCCL") > 0) {
      broken_line_ = lines_.line_number();
      if (words.size() > 2)
        warn(fmt::format("{}: passed over, as the row is cut short or other output breaks into it",
                         lines_.place()));
      return;
    }
    NcclRow row{0, figure(words[time])};
    if (std::from_chars(words[0].begin(), words[0].end(), row.bytes).ec != std::errc{} ||
        row.bytes > max_nccl_bytes)
      lines_.fail(fmt::format("a size of {:.40} bytes is past the limit of {}", words[0], max_nccl_bytes));
    if (++rows_ > max_log_rows) lines_.fail(fmt::format("more than {} rows", max_log_rows));
    if (row.bytes == 0) return;  // NCCL does nothing for these
    if (row.time_us < 0.01) lines_.fail("expected a time above 0");
    table.rows.push_back(row);
    if (figure(words[time + 1]) < table.algbw) return;
    table.algbw = figure(words[time + 1]);
    table.busbw = figure(words[time + 2]);
    table.redop = has_redop ? words[3] : "";
    table.rooted = table.has_root && words[time - 1] != "-1";
    table.checked = words[time + 3] != "N/A";
    table.checked_in_place = words[time + table.figures + 3] != "N/A";
  }

  /// Null for one that Weft does not predict.
  const NcclBenchmark* benchmark_of(const OpenTable& table) const {
    std::vector<const NcclBenchmark*> found;
    for (const NcclBenchmark& kind : nccl_benchmarks) {
      if (table.title.empty() ? table.may_be(kind)
                              : table.title == kind.name || table.title == std::string(kind.name) + "_mpi")
        found.push_back(&kind);
    }
    if (found.empty()) return nullptr;
    if (!table.title.empty() || (found.size() == 1 && !table.may_be_sendrecv())) return found[0];
    for (const std::string& hint :
         {table.command, std::filesystem::path(lines_.file_name()).filename().string()}) {
      const auto named = [&](const NcclBenchmark* kind) { return mentions(hint, *kind); };
      if (std::ranges::count_if(found, named) == 1) return *std::ranges::find_if(found, named);
    }
    throw InputError(table.origin,
                     fmt::format("the output does not say which benchmark ran; add a line such as "
                                 "'# Collective test starting: {}' before it",
                                 found[0]->name));
  }

  void close(bool complete) {
    if (!open_) return;
    OpenTable table = std::move(*open_);
    open_.reset();
    const auto pass_over = [&](std::string_view why) {
      warn(fmt::format("{}: passed over, as {}", table.origin, why));
    };
    if (table.rows.empty()) return pass_over("the table has no rows with data");
    if (table.ranks() < 2) return pass_over("only one rank ran");
    table.benchmark = benchmark_of(table);
    if (table.benchmark == nullptr)
      return pass_over(fmt::format("Weft does not predict {:.80}",
                                   table.title.empty() ? "the benchmark with these columns" : table.title));
    if (!table.has_bus_factor(table.benchmark->bus_factor(table.ranks()))) {
      throw InputError(table.origin, fmt::format("busbw and algbw are not those of {} on the {} ranks listed",
                                                 table.benchmark->name, table.ranks()));
    }
    if (!complete)
      warn(fmt::format("{}: the table has no closing lines, so it may be cut off; its {} rows are used",
                       table.origin, table.rows.size()));
    tables_.push_back(static_cast<NcclTable&&>(table));
  }

  static constexpr std::size_t max_tables = 200;

  bool ends_in_line_;
  LineReader lines_;
  std::string title_;
  std::string command_;
  std::vector<NcclHost> hosts_;
  std::map<std::string, std::size_t> host_places_;
  std::size_t ranks_ = 0;  // listed so far
  std::optional<OpenTable> open_;
  std::vector<NcclTable> tables_;
  std::size_t opened_ = 0;
  std::size_t rows_ = 0;
  std::size_t broken_line_ = 0;  // the last row that lacked columns
};

}  // namespace

std::vector<NcclTable> read_nccl_output(TextFile file) { return NcclReader(std::move(file)).read(); }

}  // namespace weft::traffic
