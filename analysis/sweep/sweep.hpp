// Running a study: whole or in shards, resuming from a folder, and as a Slurm job array.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/sweep/summary.hpp"

namespace weft::sweep {

constexpr unsigned max_shards = 100'000;

/// Shard `number` of `count`, from 1, does every `count`th run.
struct Shard {
  unsigned number = 1;
  unsigned count = 1;
};

/// Reads "I/N".
Shard parse_shard(const std::string& text);

struct SweepOutcome {
  std::size_t run_count = 0;  // of the whole study
  std::size_t computed = 0;
  std::size_t resumed = 0;            // the shard's runs that were on disk already
  std::optional<SweepResult> result;  // nothing for one shard of several
};

/// Unless `folder` is empty, each run goes to a journal there, and none that is there already is done again.
SweepOutcome run_sweep(const StudyRequest& request, const std::string& folder = "", Shard shard = {});

/// The result from the journals in these folders. Throws JobFailure if runs are missing.
SweepResult merge_shards(const std::vector<std::string>& folders);

struct JobArray {
  std::size_t run_count = 0;
  unsigned shards = 0;
  std::string shard_script;
  std::string merge_script;
  std::string submission;  // a shell command
};

/// Checks the study, and writes Slurm scripts into `folder` that run it in shards and merge them.
JobArray write_job_array(const StudyRequest& request, const std::string& folder, unsigned shards);

}  // namespace weft::sweep
