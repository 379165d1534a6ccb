#include "harness/sweep/journal.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/json.hpp"

namespace weft::sweep {
namespace {

constexpr std::string_view journal_format = "weft-sweep-journal";
constexpr unsigned journal_version = 1;
constexpr std::string_view extension = ".journal";

/// Calls `visit` for each line that has its line feed, and returns their size in bytes.
std::size_t for_whole_lines(const std::string& path, const std::function<void(const std::string&)>& visit) {
  std::ifstream file(path);
  if (!file) throw InputError(path, fmt::format("cannot open: {}", std::strerror(errno)));
  std::size_t bytes = 0;
  for (std::string line; std::getline(file, line) && !file.eof(); bytes += line.size() + 1) visit(line);
  return bytes;
}

std::string one_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void read_heading(const std::string& path, const Json& heading, Recorded& recorded) {
  if (heading.at("format") != journal_format || heading.at("version") != journal_version)
    throw InputError(path, 1, fmt::format("not a sweep journal of version {}", journal_version));
  if (recorded.fingerprint.empty()) {
    heading.at("study").get_to(recorded.fingerprint);
    recorded.run_count = std::min(heading.at("runs").get<std::size_t>(), max_runs);
  }
  if (heading.at("study") != recorded.fingerprint)
    throw InputError(path,
                     "belongs to a sweep with other settings or fabrics; give each sweep its own folder");
}

void read_journal(const std::string& path, Recorded& recorded) {
  std::size_t number = 0;
  for_whole_lines(path, [&](const std::string& line) {
    const auto damaged = [&] {
      return InputError(path, number, "this line is damaged; delete it, and the sweep will redo its run");
    };
    Run run;
    try {
      if (++number == 1) return read_heading(path, Json::parse(line), recorded);
      const Json entry = Json::parse(line);
      for_each_field(run, [&](const char* name, auto& member) { entry.at(name).get_to(member); });
    } catch (const Json::exception&) {
      throw number == 1 ? InputError(path, 1, "not a sweep journal") : damaged();
    }
    if (run.number >= recorded.run_count || raw(run.failure) >= failure_kind_names.size()) throw damaged();
    if (recorded.runs.emplace(run.number, run).first->second != run)
      throw InputError(path, number,
                       fmt::format("run {} is recorded elsewhere with another result", run.number));
  });
}

}  // namespace

void read_journals(const std::string& folder, Recorded& recorded) {
  std::error_code error;
  std::set<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == extension) paths.insert(entry.path());
  }
  if (error) throw InputError(folder, "cannot list: " + error.message());
  for (const std::string& path : paths) read_journal(path, recorded);
}

Journal::Journal(const std::string& folder, const std::string& name, const Recorded& study)
    : path_(fmt::format("{}/{}{}", folder, name, extension)), file_(std::fopen(path_.c_str(), "ae")) {
  if (!file_) throw InputError(path_, fmt::format("cannot write: {}", std::strerror(errno)));
  // Some cluster file systems have no locks; that is no reason to stop.
  if (::flock(::fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw InputError(path_, "another sweep is writing to it");
  const std::size_t whole = for_whole_lines(path_, [](const std::string&) {});
  std::filesystem::resize_file(path_, whole);
  if (whole > 0) return;
  write_line(one_line({{"format", journal_format},
                       {"version", journal_version},
                       {"study", study.fingerprint},
                       {"runs", study.run_count}}));
}

void Journal::append(const Run& run) {
  Json entry;
  for_each_field(run, [&](const char* name, const auto& member) { entry[name] = member; });
  write_line(one_line(entry));
}

void Journal::write_line(const std::string& line) {
  if (std::fputs((line + '\n').c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0 ||
      ::fdatasync(::fileno(file_.get())) != 0) {
    throw InputError(path_, fmt::format("cannot write: {}", std::strerror(errno)));
  }
}

}  // namespace weft::sweep
