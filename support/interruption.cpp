// A handler may run on any thread and cannot wait. It leaves its signal pending and tries to take `busy`;
// if that fails, whoever holds `busy` finds the signal on letting go.
#include "support/interruption.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <functional>
#include <mutex>
#include <set>

#include <fcntl.h>
#include <unistd.h>

namespace weft {
namespace {

constexpr std::array ending_signals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                    SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};

std::recursive_mutex sections;
unsigned section_depth = 0;
std::atomic<bool> busy = false;
std::atomic<int> pending_signal = 0;
// Files come before their folder. Never destroyed, as a signal may come while the program exits.
std::set<std::string, std::greater<>>* doomed_paths = nullptr;

void end_by_signal(int number) {
  pending_signal = number;
  if (busy.exchange(true)) return;
  if (doomed_paths != nullptr) {
    for (const std::string& path : *doomed_paths) {
      if (::unlink(path.c_str()) != 0) ::rmdir(path.c_str());
    }
  }
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, number);
  std::signal(number, SIG_DFL);
  ::pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
  std::raise(number);
  ::_exit(128 + number);  // the first process of a container outlives its own signals
}

/// A child process inherits an ignored signal, but gets the default action back for a handled one.
void handle_unless_ignored(int number, void (*handler)(int)) {
  struct sigaction action {};
  if (::sigaction(number, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(number, &action, nullptr);
}

}  // namespace

void clean_up_when_interrupted() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/", O_RDONLY);  // reads and writes still fail
  }
  for (const int number : ending_signals) handle_unless_ignored(number, end_by_signal);
  handle_unless_ignored(SIGXFSZ, [](int) {});
}

Uninterrupted::Uninterrupted() {
  sections.lock();
  if (section_depth++ > 0) return;
  while (busy.exchange(true)) ::pause();  // a handler is ending the program
}

Uninterrupted::~Uninterrupted() {
  if (--section_depth == 0) {
    busy = false;
    if (const int number = pending_signal; number != 0) end_by_signal(number);
  }
  sections.unlock();
}

void remove_if_interrupted(const std::string& path) {
  const Uninterrupted section;
  if (doomed_paths == nullptr) doomed_paths = new std::set<std::string, std::greater<>>;
  doomed_paths->insert(path);
}

void keep_if_interrupted(const std::string& path) {
  const Uninterrupted section;
  if (doomed_paths != nullptr) doomed_paths->erase(path);
}

}  // namespace weft
