#include "report/text/sweep.hpp"

#include "cli/command.hpp"
#include "cli/outputs.hpp"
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

Rendered conclude_study(const sweep::SweepResult& result, const std::string& folder,
                        const SweepArguments& given) {
  if (!folder.empty()) write_sweep_files(folder, result, given.top);
  if (!given.html.empty()) page::PageFile(given.html).write({page::sweep_sheet(result)});
  return render(result, given.top);
}

Rendered run_study(const SweepArguments& given) {
  if (!given.merge.empty()) {
    if (!given.out.empty()) return conclude_study(sweep::merge_shards(given.merge), given.out, given);
    for (const char* name : sweep_file_names) note_output(given.merge.front() + '/' + name);
    return conclude_study(sweep::merge_shards(given.merge), given.merge.front(), given);
  }
  if (given.slurm) return render(sweep::write_job_array(given.study, given.out, *given.slurm));
  const sweep::SweepOutcome outcome =
      sweep::run_sweep(given.study, given.out, sweep::parse_shard(given.shard));
  return outcome.result ? conclude_study(*outcome.result, given.out, given) : render(outcome, given.out);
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
  command.on_show(fields, [given] { return run_study(*given); });
}

}  // namespace weft::cli
