// Finished runs on disk. A journal is JSON lines: one that names the study, then one a run. A line counts
// once its line feed is written, so a kill at any moment costs only the runs under way.
#pragma once

#include <chrono>
#include <cstdio>
#include <map>
#include <memory>
#include <string>

#include "analysis/sweep/study.hpp"

namespace weft::sweep {

struct Recorded {
  std::string fingerprint;  // of the study; empty until a journal or the caller sets it
  std::size_t run_count = 0;
  std::string engine_versions;  // empty in a journal of version 1
  std::map<std::size_t, Run> runs;
};

/// Adds the runs of every journal in `folder`. Throws InputError for a damaged journal, one of another study
/// or of other versions of its engines, or two that disagree about a run.
void read_journals(const std::string& folder, Recorded& recorded);

class Journal {
 public:
  /// Opens or starts `folder`/`name`.journal and drops a half-written last line. Throws InputError if another
  /// process has it open.
  Journal(const std::string& folder, const std::string& name, const Recorded& study);

  /// Once this returns, the run survives a kill. To survive a crash of the machine it must be synced, which
  /// takes longer than a small run does, and so is done at most once a second.
  void append(const Run& run);
  void sync();

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  void write_line(const std::string& line);

  std::string path_;
  std::chrono::steady_clock::time_point synced_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace weft::sweep
