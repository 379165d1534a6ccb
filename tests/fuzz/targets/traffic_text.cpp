// Below a line that says which: "osu" or "nccl" output, a "hosts" list, "jobs" one a line, "options", or else
// any text.
#include <algorithm>
#include <cmath>

#include "analysis/nccl.hpp"
#include "analysis/sweep/sweep.hpp"
#include "analysis/traffic.hpp"
#include "support/terminal_text.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/small_fabric.hpp"

namespace weft::fuzz {
namespace {

void run_jobs(std::string_view lines) {
  if (lines.find("matrix") != lines.npos) return;  // it names a file
  static const analysis::SourcedRouting routing =
      analysis::run_engine(small_fabric(), find_engine("minhop"), {}, {});
  analysis::TrafficRequest request{.samples = 1};
  while (!lines.empty()) request.jobs.emplace_back(take_until(lines, '\n'));
  analysis::study_flows(small_fabric(), routing, request);
}

void fit_osu_output(std::string_view text) {
  const MemoryFile file(text);
  const analysis::OsuStudy study = analysis::study_osu(
      small_fabric(),
      {.workload = {.source = {.engine = "minhop"}, .ranks = 4}, .benchmarks = {"bw"}, .fit = {file.path()}});
  for (const traffic::OsuRow& row : study.predictions[0].rows)
    require(std::isfinite(row.value), "a fitted prediction is finite");
}

void fit_nccl_output(std::string_view text) {
  const MemoryFile file(text);
  const analysis::NcclStudy study = analysis::study_nccl(
      small_fabric(),
      {.workload = {.source = {.engine = "minhop"}}, .benchmarks = {"all_reduce"}, .fit = {file.path()}});
  for (const traffic::NcclRow& row : study.predictions[0].rows)
    require(std::isfinite(row.time_us) && row.time_us > 0, "a fitted time is finite and above 0");
}

void read_options(std::string_view lines) {
  sweep::parse_shard(std::string(take_until(lines, '\n')));
  analysis::study_osu(
      small_fabric(),
      {.workload = {.source = {.engine = "minhop"}}, .benchmarks = {"bw"}, .sizes = std::string(lines)});
}

void decode(std::string_view bytes) {
  LineReader streamed(MemoryFile(bytes).path());
  LineReader whole(text_file(bytes));
  std::string plain;
  while (const auto line = whole.next()) {
    require(line == streamed.next(), "a stream has the lines of the whole file");
    require(plain_text(*line, plain).size() <= line->size(), "plain text is no longer");
  }
  require(!streamed.next(), "a stream ends with the file");
}

}  // namespace

void fuzz_traffic_text(std::string_view bytes) {
  const std::string_view kind = take_until(bytes, '\n');
  if (kind == "osu") return fit_osu_output(bytes);
  if (kind == "nccl") return fit_nccl_output(bytes);
  if (kind == "jobs") return run_jobs(bytes);
  if (kind == "options") return read_options(bytes);
  if (kind != "hosts") return decode(bytes);
  require(traffic::expand_host_list(bytes).size() <= max_unicast_lid, "a host list keeps to its limit");
}

}  // namespace weft::fuzz
