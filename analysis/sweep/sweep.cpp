#include "analysis/sweep/sweep.hpp"

#include <filesystem>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "analysis/sweep/journal.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/output_folder.hpp"
#include "support/own_files.hpp"
#include "support/progress_timer.hpp"
#include "support/warn_once.hpp"
#include "support/whole_number.hpp"

namespace weft::sweep {
namespace {

SweepResult result_of(Recorded recorded) {
  std::vector<Run> runs;
  runs.reserve(recorded.runs.size());
  for (auto& entry : recorded.runs) runs.push_back(std::move(entry.second));
  return summarize(std::move(runs));
}

std::string shell_word(const std::string& text) {
  return "'" + boost::replace_all_copy(text, "'", "'\\''") + "'";
}

/// The arguments that ask for this study.
std::string arguments_of(StudyRequest request) {
  std::string flags, positionals;
  for (const Field& field : fields_of(request)) {
    const std::string flag = field.flag().substr(field.flag().rfind(',') + 1);
    for (const std::string& word : field.words()) {
      if (field.is_positional()) {
        positionals += " \\\n  " + shell_word(word);
      } else {
        flags +=
            " \\\n  " + flag + (std::holds_alternative<bool*>(field.value) ? "" : '=' + shell_word(word));
      }
    }
  }
  return flags + " --" + positionals;
}

std::string batch_script(std::string_view directives, std::string_view arguments) {
  return fmt::format(
      "#!/bin/bash\n{}"
      "# Written by weft sweep. Give sbatch your account, partition and time limit. WEFT names another "
      "executable.\n"
      "set -eu\ncd {}\nweft={}\nexec \"${{WEFT:-$weft}}\" sweep {}\n",
      directives, shell_word(std::filesystem::current_path()), shell_word(command_path()), arguments);
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const auto number = [](std::string_view digits) { return whole_number<unsigned>(digits).value_or(0); };
  const std::size_t slash = text.find('/');
  const Shard shard{number(text.substr(0, slash)),
                    slash == std::string::npos ? 0 : number(text.substr(slash + 1))};
  if (shard.number < 1 || shard.number > shard.count || shard.count > max_shards)
    throw InputError(
        fmt::format("--shard: expected I/N with 1 <= I <= N <= {}, found '{}'", max_shards, text));
  return shard;
}

SweepOutcome run_sweep(const StudyRequest& request, const std::string& folder, Shard shard) {
  const Study study(request);
  Recorded recorded{.run_count = study.run_count()};
  std::optional<Journal> journal;
  if (!folder.empty()) {
    recorded.fingerprint = study.fingerprint();
    recorded.engine_versions = study.engine_versions();
    make_folder(folder);
    read_journals(folder, recorded);
    journal.emplace(folder, fmt::format("shard-{}-of-{}", shard.number, shard.count), recorded);
  }

  SweepOutcome outcome{study.run_count()};
  std::vector<bool> wanted(study.run_count());
  std::size_t to_do = 0;
  for (std::size_t run = shard.number - 1; run < wanted.size(); run += shard.count) {
    wanted[run] = !recorded.runs.contains(run);
    ++(wanted[run] ? to_do : outcome.resumed);
  }
  if (outcome.resumed > 0) progress(fmt::format("resuming: {} runs done, {} to do", outcome.resumed, to_do));

  ProgressTimer progress_timer;
  const auto record = [&](const Run& run) {
    if (journal) journal->append(run);
    recorded.runs.emplace(run.number, run);
    ++outcome.computed;
    if (progress_timer.is_due()) progress(fmt::format("{} of {} runs", outcome.computed, to_do));
  };
  const WarnOnce warn_once;
  study.run([&](std::size_t run) -> bool { return wanted[run]; }, record);
  if (journal) journal->sync();
  if (shard.count == 1) outcome.result = result_of(std::move(recorded));
  return outcome;
}

SweepResult merge_shards(const std::vector<std::string>& folders) {
  Recorded recorded;
  for (const std::string& folder : folders) read_journals(folder, recorded);
  if (recorded.fingerprint.empty())
    throw InputError(fmt::format("no sweep journal in {}", fmt::join(folders, ", ")));
  if (recorded.runs.size() == recorded.run_count) return result_of(std::move(recorded));

  constexpr std::size_t most_named = 10;
  std::vector<std::size_t> missing;
  for (std::size_t run = 0; run < recorded.run_count && missing.size() < most_named; ++run) {
    if (!recorded.runs.contains(run)) missing.push_back(run);
  }
  throw JobFailure(
      fmt::format("{} of {} runs are missing, starting with {}; run R is in shard R mod N + 1 of N",
                  recorded.run_count - recorded.runs.size(), recorded.run_count, fmt::join(missing, ", ")));
}

JobArray write_job_array(const StudyRequest& request, const std::string& folder, unsigned shards) {
  const Study study(request);
  make_folder(folder);
  Recorded earlier{study.fingerprint(), study.run_count(), study.engine_versions()};
  read_journals(folder, earlier);  // another sweep's folder is refused now, and not in the queue

  JobArray array{study.run_count(), shards, folder + "/shards.sbatch", folder + "/merge.sbatch"};
  array.submission = fmt::format("sbatch --dependency=afterok:\"$(sbatch --parsable {} | cut -d';' -f1)\" {}",
                                 shell_word(array.shard_script), shell_word(array.merge_script));
  const std::string shard_script = batch_script(
      fmt::format("#SBATCH --job-name=weft-sweep\n#SBATCH --array=1-{}\n#SBATCH --cpus-per-task=8\n#SBATCH "
                  "--requeue\n",
                  shards),
      fmt::format(R"(--out={} --shard "$SLURM_ARRAY_TASK_ID/{}" --threads "${{SLURM_CPUS_PER_TASK:-1}}"{})",
                  shell_word(folder), shards, arguments_of(request)));
  const std::string merge_script =
      batch_script("#SBATCH --job-name=weft-merge\n", "--merge=" + shell_word(folder));
  write_files(folder, {{"shards.sbatch", shard_script}, {"merge.sbatch", merge_script}});
  return array;
}

}  // namespace weft::sweep
