#include "harness/opensm/manager_run.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>

#include <fmt/format.h>
#include <poll.h>
#include <re2/re2.h>

#include "harness/opensm/settings.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "support/ids.hpp"
#include "support/log.hpp"
#include "topologies/scanner.hpp"

namespace weft::opensm {
namespace {

constexpr std::string_view emulator_library = "libweft_umad.so", seed_library = "libweft_seed.so";

/// Of the user's own variables, only those that find programs and libraries are passed on.
Environment manager_environment(const Environment& client) {
  std::map<std::string, std::string> variables(client.begin(), client.end());
  std::string& preloaded = variables.at("LD_PRELOAD");
  preloaded = fmt::format("{0}{1}:{0}{2}", preloaded.substr(0, preloaded.find(emulator_library)),
                          emulator_library, seed_library);
  variables["OSM_CACHE_DIR"] = cache_folder;
  variables["OSM_TMP_DIR"] = ".";
  for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
    if (const char* value = std::getenv(name)) variables.emplace(name, value);
  }
  return {variables.begin(), variables.end()};
}

/// The loader only warns of a library that it cannot preload, and the program would then use real adapters.
/// So it is first asked, as by ldd, what it would load.
EnclosedProgram start_checked(const std::string& program, const Enclosure& enclosure,
                              const Environment& environment) {
  Environment tracing = environment;
  tracing.emplace_back("LD_TRACE_LOADED_OBJECTS", "1");
  const EnclosedProgram listing(enclosure, {program, "--version"}, tracing);
  std::string text;
  while (listing.read(text)) {
  }
  for (const std::string_view library : {emulator_library, seed_library}) {
    if (text.find(fmt::format("{} (0x", library)) == std::string::npos)
      throw InputError(program, fmt::format("not started, because it would run without Weft's {}", library));
  }
  return {enclosure, {program, "--config", settings_file}, environment};
}

struct LogLine {
  std::optional<double> clock;  // nothing for what OpenSM prints beside its log
  unsigned level = 0;
  std::string message;

  bool has(std::string_view words) const { return message.find(words) != std::string::npos; }
};

LogLine parse_log_line(std::string_view text) {
  static const RE2 form(R"(\w+ +\d+ (\d\d):(\d\d):(\d\d) (\d{6}) \[\w+\] 0x(\w\w) -> (?:\w+_\w+: )?(.*))",
                        RE2::Latin1);
  unsigned hours = 0, minutes = 0, seconds = 0, microseconds = 0;
  LogLine line;
  if (!RE2::FullMatch(std::string(text), form, &hours, &minutes, &seconds, &microseconds,
                      RE2::Hex(&line.level), &line.message))
    return {.message = std::string(trimmed(text))};
  line.clock = (hours * 60 + minutes) * 60 + seconds + microseconds / 1e6;
  return line;
}

}  // namespace

ManagerRun::ManagerRun(const Installation& installation, const Enclosure& enclosure,
                       const Environment& environment, std::string engine)
    : engine_(std::move(engine)),
      timeout_(installation.timeout),
      program_(start_checked(installation.program, enclosure, manager_environment(environment))) {}

double ManagerRun::wait_until_up() {
  while (phase_ != Phase::Up) follow(-1);
  return engine_seconds_.value_or(0);
}

void ManagerRun::wait_until_readable(int descriptor) {
  while (!follow(descriptor)) {
  }
}

/// Waits a moment, and says whether `descriptor` can be read.
bool ManagerRun::follow(int descriptor) {
  constexpr int moment_ms = 20;
  stop_if_cancelled();
  if (std::chrono::steady_clock::now() - start_ > timeout_) {
    constexpr std::array doing{"discovering the fabric", "routing", "programming the switches",
                               "giving path records"};
    throw JobFailure(fmt::format("OpenSM was stopped after {:g} s, while {}; {} sets this time-out",
                                 timeout_.count(), doing.at(raw(phase_)), timeout_variable));
  }
  std::array<pollfd, 2> watched{{{program_.output(), POLLIN}, {descriptor, POLLIN}}};
  if (::poll(watched.data(), watched.size(), moment_ms) <= 0) return false;
  if (watched[0].revents != 0) {
    if (!program_.read(unread_)) {
      take_line(unread_);
      fail("OpenSM ended with " + program_.stop());
    }
    std::size_t start = 0;
    for (std::size_t end = 0; (end = unread_.find('\n', start)) != std::string::npos; start = end + 1)
      take_line(std::string_view(unread_).substr(start, end - start));
    unread_.erase(0, start);
  }
  return watched[1].revents != 0;
}

void ManagerRun::take_line(std::string_view text) {
  constexpr unsigned error_level = 0x01, verbose_level = 0x04;
  constexpr std::size_t most_complaints = 3;
  constexpr double day = 24 * 3600, slow_seconds = 5;
  const LogLine line = parse_log_line(text);
  // These are the last lines of sssp, dfsssp and lash. The others log none, so their time includes the
  // queuing of the tables.
  const bool ends_engine =
      line.has("Lanes needed") || line.has("skipping deadlock removal") || line.has("tables configured");
  if (phase_ == Phase::Routing && line.clock && ends_engine && !engine_seconds_)
    engine_seconds_ = std::round(1e6 * std::fmod(*line.clock - began_ + day, day)) / 1e6;

  if (line.has("building routing with")) {
    if (!line.has(fmt::format("'{}'", engine_)))
      fail(fmt::format("OpenSM fell back from {} to another engine", engine_));
    if (phase_ != Phase::Sweeping) fail("OpenSM began to route a second time");
    phase_ = Phase::Routing;
    began_ = line.clock.value_or(0);
    complaints_.clear();
    last_remark_.clear();
  } else if (line.has("cannot build lid matrices") || line.has("cannot build fwd tables") ||
             line.has("No routing engine able")) {
    throw Refusal(with_reason(fmt::format("OpenSM's {} refuses the fabric", engine_)));
  } else if (line.has("Errors during initialization")) {
    fail("OpenSM could not bring the subnet up");
  } else if (line.has("tables configured on all switches")) {
    if (!line.has(engine_ + " tables"))
      fail(fmt::format("OpenSM fell back from {} to another engine", engine_));
    phase_ = Phase::Programming;
    if (const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
        spent.count() > slow_seconds)
      progress(fmt::format("OpenSM's {} took {:.6f} s; reading back", engine_, engine_seconds_.value_or(0)));
  } else if (line.has("SUBNET UP")) {
    if (phase_ < Phase::Programming) fail(fmt::format("OpenSM brought the subnet up without {}", engine_));
    phase_ = Phase::Up;
  } else if (line.level == error_level) {
    if (complaints_.size() < most_complaints) complaints_.push_back(line.message);
  } else if (line.level != verbose_level) {
    // ftree announces a fall-back even when there is to be none.
    static const RE2 fall_back("(?i)( - )?falling back to default routing");
    std::string remark = line.message;
    RE2::Replace(&remark, fall_back, "");
    if (!remark.empty()) last_remark_ = std::move(remark);
  }
}

std::string ManagerRun::with_reason(std::string_view what) const {
  const std::string reason =
      complaints_.empty() ? last_remark_ : fmt::format("{}", fmt::join(complaints_, "; "));
  return reason.empty() ? std::string(what) : fmt::format("{}: {}", what, reason);
}

void ManagerRun::fail(std::string_view what) const { throw JobFailure(with_reason(what)); }

}  // namespace weft::opensm
