#include "support/processes.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/log.hpp"

namespace weft {
namespace {

constexpr std::array caught_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGPIPE, SIGCHLD};
std::array<struct sigaction, caught_signals.size()> earlier_actions;
// Handlers may run on any thread, so they only write here. One may still be running after its action is
// replaced, so the pipe is never closed. Asio's signal_set would not say who sent a signal.
std::array<int, 2> pipe_ends{-1, -1};

struct Caught {
  int number;
  int sender;  // SI_KERNEL for the terminal, which signals the command by itself

  bool asks_to_stop() const { return number != SIGPIPE && number != SIGCHLD; }
};

void note_signal(int number, siginfo_t* info, void* /*context*/) {
  const int saved = errno;
  const Caught caught{number, info->si_code};
  [[maybe_unused]] const ssize_t written = ::write(pipe_ends[1], &caught, sizeof caught);
  errno = saved;
}

/// Nothing if none comes in time; by default it waits for ever.
std::optional<Caught> next_signal(int timeout_ms = -1) {
  pollfd readable{pipe_ends[0], POLLIN};
  if (TEMP_FAILURE_RETRY(::poll(&readable, 1, timeout_ms)) == 0) return std::nullopt;
  Caught caught{};
  if (::read(pipe_ends[0], &caught, sizeof caught) < 0)
    throw std::system_error(errno, std::generic_category());
  return caught;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_with(const Environment& additions) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : additions) {
    const std::string start = name + '=';
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(start); });
    entries.push_back(start + value);
  }
  return entries;
}

}  // namespace

StopSignals::StopSignals() {
  if (pipe_ends[0] < 0 && ::pipe2(pipe_ends.data(), O_CLOEXEC | O_NONBLOCK) != 0)
    throw std::system_error(errno, std::generic_category());
  while (next_signal(0)) {  // discard those meant for an earlier StopSignals
  }
  struct sigaction action {};
  action.sa_sigaction = note_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (std::size_t i = 0; i < caught_signals.size(); ++i) {
    ::sigaction(caught_signals[i], &action, &earlier_actions[i]);
    // As under nohup. A shell also ignores INT and QUIT for what it starts with &, but scripts send those.
    const int number = caught_signals[i];
    const bool stays_ignored = (number == SIGHUP || number == SIGUSR1 || number == SIGUSR2) &&
                               earlier_actions[i].sa_handler == SIG_IGN;
    if (stays_ignored) ::sigaction(number, &earlier_actions[i], nullptr);
  }
}

StopSignals::~StopSignals() {
  for (std::size_t i = 0; i < caught_signals.size(); ++i)
    ::sigaction(caught_signals[i], &earlier_actions[i], nullptr);
}

void StopSignals::wait() const {
  while (!next_signal()->asks_to_stop()) {
  }
}

int StopSignals::run(const std::vector<std::string>& command, const Environment& additions) const {
  std::vector<std::string> words = command, entries = environment_with(additions);
  // The terminal cannot have sent the command a signal that came before it.
  while (const auto caught = next_signal(0)) {
    if (caught->asks_to_stop()) return 128 + caught->number;
  }
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, words.at(0).c_str(), nullptr, nullptr, pointers_to(words).data(),
                                   pointers_to(entries).data());
  if (error != 0) {
    warn(fmt::format("cannot run '{}': {}", command[0], std::strerror(error)));
    return error == ENOENT ? 127 : 126;
  }
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    const Caught caught = *next_signal();
    if (caught.asks_to_stop() && (caught.sender != SI_KERNEL || caught.number == SIGHUP))
      ::kill(child, caught.number);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace weft
