#include "analysis/sweep/journal.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/json_input.hpp"
#include "support/json_optional.hpp"

namespace weft::sweep {
namespace {

constexpr std::string_view journal_format = "weft-sweep-journal";
constexpr unsigned journal_version = 2;
constexpr std::string_view extension = ".journal";
constexpr std::chrono::seconds sync_interval{1};

InputError write_error(const std::string& path) {
  return {path, fmt::format("cannot write: {}", std::strerror(errno))};
}

/// Calls `visit` for each line that has its line feed, and returns their size in bytes.
std::size_t for_whole_lines(const std::string& path, const std::function<void(const std::string&)>& visit) {
  std::ifstream file(path);
  if (!file) throw InputError(path, fmt::format("cannot open: {}", std::strerror(errno)));
  std::size_t bytes = 0;
  for (std::string line; std::getline(file, line) && !file.eof(); bytes += line.size() + 1) visit(line);
  return bytes;
}

std::string one_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// All but the runs.
Recorded parse_heading(const std::string& path, const std::string& line) {
  try {
    const JsonValue heading = parse_json({path, line});
    const unsigned version = heading.require_format(journal_format, journal_version);
    return {heading.at("study").text(), heading.at("runs").integer<std::size_t>(1, max_runs),
            version == 1 ? "" : heading.at("engines").text()};
  } catch (const InputError&) {
    throw InputError(path, 1, fmt::format("not a sweep journal of version 1 to {}", journal_version));
  }
}

void read_heading(const std::string& path, const std::string& line, Recorded& recorded) {
  const Recorded heading = parse_heading(path, line);
  if (recorded.fingerprint.empty()) recorded = heading;
  // Version 1 took its fingerprints another way.
  const bool comparable = heading.engine_versions.empty() == recorded.engine_versions.empty();
  if (comparable && heading.fingerprint != recorded.fingerprint)
    throw InputError(path,
                     "belongs to a sweep with other settings or fabrics; give each sweep its own folder");
  if (heading.engine_versions == recorded.engine_versions) return;
  const auto shown = [](const std::string& versions) {
    return versions.empty() ? "an earlier Weft's" : versions;
  };
  throw InputError(
      path,
      fmt::format(
          "its runs come from other versions of the engines ({}, not {}), and cannot be mixed with those; "
          "give each sweep its own folder, and read a finished one with --merge",
          shown(heading.engine_versions), shown(recorded.engine_versions)));
}

void read_field(const JsonValue& value, std::string& field) { field = value.text(); }
void read_field(const JsonValue& value, bool& field) { field = value.boolean(); }
void read_field(const JsonValue& value, double& field) { field = value.number(0, 1e15); }
void read_field(const JsonValue& value, FailureKind& field) {
  field = static_cast<FailureKind>(value.integer<std::size_t>(0, failure_kind_names.size() - 1));
}
template <std::unsigned_integral Number>
void read_field(const JsonValue& value, Number& field) {
  field = value.integer<Number>();
}

template <class Field>
void read_member(const JsonValue& entry, const char* name, Field& field) {
  read_field(entry.at(name), field);
}
template <class Field>
void read_member(const JsonValue& entry, const char* name, std::optional<Field>& field) {
  if (const auto value = entry.find(name); value && !value->is_null()) read_field(*value, field.emplace());
}

void read_journal(const std::string& path, Recorded& recorded) {
  note_input(path);
  std::size_t number = 0;
  for_whole_lines(path, [&](const std::string& line) {
    if (++number == 1) return read_heading(path, line, recorded);
    Run run;
    try {
      const JsonValue entry = parse_json({path, line});
      for_each_field(run, [&](const char* name, auto& member) { read_member(entry, name, member); });
      entry.at("run").integer<std::size_t>(0, recorded.run_count - 1);
    } catch (const InputError&) {
      throw InputError(path, number, "this line is damaged; delete it, and the sweep will redo its run");
    }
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
  if (!file_) throw write_error(path_);
  // Some cluster file systems have no locks; that is no reason to stop.
  if (::flock(::fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw InputError(path_, "another sweep is writing to it");
  const std::size_t whole = for_whole_lines(path_, [](const std::string&) {});
  std::filesystem::resize_file(path_, whole);
  if (whole > 0) return;
  write_line(one_line({{"format", journal_format},
                       {"version", journal_version},
                       {"study", study.fingerprint},
                       {"runs", study.run_count},
                       {"engines", study.engine_versions}}));
}

void Journal::append(const Run& run) {
  Json entry;
  for_each_field(run, [&](const char* name, const auto& member) { entry[name] = or_null(member); });
  write_line(one_line(entry));
}

void Journal::write_line(const std::string& line) {
  if (std::fputs((line + '\n').c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0)
    throw write_error(path_);
  if (std::chrono::steady_clock::now() - synced_ >= sync_interval) sync();
}

void Journal::sync() {
  if (::fdatasync(::fileno(file_.get())) != 0) throw write_error(path_);
  synced_ = std::chrono::steady_clock::now();
}

}  // namespace weft::sweep
