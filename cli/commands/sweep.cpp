#include "report/text/sweep.hpp"

#include "cli/routing_flags.hpp"
#include "cli/view_flags.hpp"
#include "report/page/sheets.hpp"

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

/// Returns those that name what to study.
std::vector<Option> add_study_flags(const Command& command, sweep::StudyRequest& study) {
  const auto list = [&](const std::string& name, std::vector<std::string>& items, const std::string& help) {
    return command.option(name, items, help).comma_separated().value_name("COUNT");
  };
  std::vector<Option> options{
      command.option("FABRIC", study.fabrics, "Fabric files or specs"),
      add_engines_flag(command, study.engines),
      list("--fail-links", study.fail_links,
           "Counts, or shares such as 2%, of switch cables that fail at random"),
      list("--fail-switches", study.fail_switches, "Counts, or shares, of switches that fail at random"),
      list("--single-failures", study.single_failures, "Fail each in turn, and rank them")
          .value_name("KIND")
          .choices({"links", "switches"}),
      command.flag("--keep-connected", study.keep_connected,
                   "Pass over random failures that would split the fabric"),
      command.option("--seeds", study.seeds, "Draws of failures at each level, with seeds from --seed on")
          .range(1, 100'000),
      command.seed(study.seed),
      command
          .option("--bisections", study.bisections,
                  "Random bisections to measure bandwidth over, in each run")
          .range(1, max_bisections)};
  add_engine_flags(command, study.routing);
  return options;
}

Rendered conclude_study(const sweep::SweepResult& result, const std::string& folder,
                        const SweepArguments& given) {
  if (!folder.empty()) write_sweep_files(folder, result, given.top);
  if (!given.html.empty()) page::PageFile(given.html).write({page::sweep_sheet(result)});
  return render(result, given.top);
}

Rendered run_study(const SweepArguments& given) {
  if (given.out.empty())
    const page::PageFile probe(given.html);  // else the runs are kept, and the folder may be new
  if (!given.merge.empty())
    return conclude_study(sweep::merge_shards(given.merge),
                          given.out.empty() ? given.merge.front() : given.out, given);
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
  const std::vector<Option> study = add_study_flags(command, given->study);
  command.option("--top", given->top, "How many of the worst single failures to show")
      .range(1, sweep::max_runs);
  const Option out =
      command.option("--out", given->out, "A folder for CSV and JSON; the same command resumes from it")
          .value_name("DIR");
  const Option shard =
      command.option("--shard", given->shard, "Do only this part of the runs").value_name("I/N").needs(out);
  const Option slurm =
      command.option("--slurm", given->slurm, "Only write Slurm scripts that run so many shards")
          .range(1, sweep::max_shards)
          .needs(out)
          .excludes(shard);
  const Option merge = command.option("--merge", given->merge, "Join the shards in this folder")
                           .repeatable()
                           .value_name("DIR")
                           .excludes(shard)
                           .excludes(slurm);
  add_html_flag(command, given->html).excludes(shard).excludes(slurm);
  for (const Option option : study) merge.excludes(option);
  command.examples(
      "  weft sweep fattree:radix=16 torus:dims=4x4,hosts=8 --engines weave,updn --fail-links 1%,2%,5%\n"
      "  weft sweep site.txt --single-failures links,switches --out study\n"
      "  weft sweep site.txt --fail-switches 1,2,4 --seeds 100 --out big-study --slurm 20\n"
      "  weft sweep --merge study");
  command.on_run([given](const Console& console) {
    console.show(run_study(*given));
    return ExitStatus::Fine;
  });
}

}  // namespace weft::cli
