#include "report/text/sweep.hpp"

#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/page_output.hpp"
#include "report/page/sheets.hpp"
#include "support/input_guard.hpp"

namespace weft::cli {
namespace {

struct SweepArguments {
  sweep::StudyRequest study;
  std::string out;
  std::string shard = "1/1";
  std::optional<unsigned> slurm;
  std::vector<std::string> merge;
  unsigned top = 10;
  std::string html;
};

ExitStatus run_study(const SweepArguments& given, const Console& console) {
  const auto conclude_study = [&](const sweep::SweepResult& result, const std::string& folder) {
    if (!folder.empty()) write_sweep_files(folder, result, given.top);
    return conclude(console, render(result, given.top), ExitStatus::Fine, given.html,
                    [&] { return page::sweep_sheet(result); });
  };
  if (!given.merge.empty()) {
    if (!given.out.empty()) return conclude_study(sweep::merge_shards(given.merge), given.out);
    for (const char* name : sweep_file_names) note_output(given.merge.front() + '/' + name);
    return conclude_study(sweep::merge_shards(given.merge), given.merge.front());
  }
  if (given.slurm) {
    console.show(render(sweep::write_job_array(given.study, given.out, *given.slurm)));
    return ExitStatus::Fine;
  }
  const sweep::SweepOutcome outcome =
      sweep::run_sweep(given.study, given.out, sweep::parse_shard(given.shard));
  if (outcome.result) return conclude_study(*outcome.result, given.out);
  console.show(render(outcome, given.out));
  return ExitStatus::Fine;
}

}  // namespace

void declare_sweep(const Command& weft) {
  const auto given = std::make_shared<SweepArguments>();
  const Command command =
      weft.subcommand("sweep", "Study fabrics and engines under failures, over many seeds");
  const Fields own{
      {"top", &given->top, "How many of the worst single failures to show", {.range = {1, sweep::max_runs}}},
      folder_output("out", given->out, "A folder for CSV and JSON; the same command resumes from it",
                    {sweep_file_names.begin(), sweep_file_names.end()}),
      {"shard",
       &given->shard,
       "Do only this part of the runs",
       {.kind = "I/N", .needs = {"out"}, .excludes = {"html"}}},
      {"slurm",
       &given->slurm,
       "Only write Slurm scripts that run so many shards",
       {.range = {1, sweep::max_shards}, .needs = {"out"}, .excludes = {"shard", "html"}}},
      {"merge",
       &given->merge,
       "Join the shards in this folder",
       {.kind = "DIR", .excludes = {"shard", "slurm"}}},
      html_output(given->html)};
  const Fields fields = excluding("merge", fields_of(given->study)) + own;
  command.examples(
      "  weft sweep fattree:radix=16 torus:dims=4x4,hosts=8 --engines weave,updn --fail-links 1%,2%,5%\n"
      "  weft sweep site.txt --single-failures links,switches --out study\n"
      "  weft sweep site.txt --fail-switches 1,2,4 --seeds 100 --out big-study --slurm 20\n"
      "  weft sweep --merge study");
  command.on_run(fields, [given](const Console& console) { return run_study(*given, console); });
}

}  // namespace weft::cli
