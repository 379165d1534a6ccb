#include "harness/opensm/enclosure.hpp"

#include <array>
#include <bit>
#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <future>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/error.hpp"

namespace weft::opensm {
namespace {

// It makes the folder itself, so that there is no moment at which nobody would remove it. The first removal
// can fail if a file is made meanwhile.
constexpr const char* keeper_script = R"(
trap '' HUP INT QUIT PIPE TERM USR1 USR2
folder=$(mktemp -d "$1/weft-XXXXXX") || exit
echo "$folder"
read -r _
rm -rf "$folder" || rm -rf "$folder" || rm -rf "$folder"
kill -KILL 0)";

std::string temporary_folder() {
  constexpr std::size_t longest = 80;  // the path of a socket has at most 107 bytes
  const char* given = std::getenv("TMPDIR");
  const bool fits =
      given != nullptr && *given == '/' && std::strlen(given) <= longest && !std::strchr(given, '\n');
  return fits ? given : "/tmp";
}

/// This program's end, and the child's.
std::pair<Descriptor, Descriptor> connected_ends() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw InputError(fmt::format("cannot start a program: {}", std::strerror(errno)));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool append_from(const Descriptor& source, std::string& text) {
  std::array<char, 16384> bytes{};
  const ssize_t count = TEMP_FAILURE_RETRY(::read(source.number(), bytes.data(), bytes.size()));
  if (count > 0) text.append(bytes.data(), count);
  return count > 0;
}

std::vector<char*> null_ended(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// `streams` becomes its three standard streams, and it has no other descriptor. Group 0 is a new one.
pid_t spawn(std::vector<std::string> command, const Environment& environment, const std::string& folder,
            const Descriptor& streams, pid_t group) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : environment) entries.push_back(fmt::format("{}={}", name, value));
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_adddup2(&actions, streams.number(), stream);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  ::posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  ::posix_spawnattr_setpgroup(&attributes, group);
  pid_t child = 0;
  const int error = ::posix_spawn(&child, command.at(0).c_str(), &actions, &attributes,
                                  null_ended(command).data(), null_ended(entries).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw InputError(command[0], fmt::format("cannot run: {}", std::strerror(error)));
  return child;
}

/// For this thread and its children. No packet leaves a real adapter before an ioctl has registered its
/// sender.
void deny_real_adapters() {
  constexpr unsigned type_bits = 0xFF00, infiniband_type = 0x1B00;  // IB_IOCTL_MAGIC
  constexpr unsigned request =
      offsetof(seccomp_data, args[1]) + (std::endian::native == std::endian::big ? 4 : 0);
  auto rules = std::to_array<sock_filter>({
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, request),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, type_bits),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, infiniband_type, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  });
  const sock_fprog filter{rules.size(), rules.data()};
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int wait_for_end(pid_t child) {
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  return status;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Enclosure::Enclosure() {
  const std::string parent = temporary_folder();
  {
    auto [own, theirs] = connected_ends();
    keeper_ = spawn({"/bin/sh", "-c", keeper_script, "weft-keeper", parent}, {{"PATH", "/usr/bin:/bin"}}, "/",
                    theirs, 0);
    lifeline_ = std::move(own);
  }
  while (!folder_.ends_with('\n') && append_from(lifeline_, folder_)) {
  }
  if (!folder_.empty()) folder_.pop_back();
  if (folder_.starts_with(parent + "/weft-")) return;
  close();
  throw InputError(parent, "cannot make a temporary folder here: " + folder_);
}

Enclosure::~Enclosure() { close(); }

void Enclosure::close() {
  ::shutdown(lifeline_.number(), SHUT_WR);  // which also holds if a fork has copied the descriptor
  wait_for_end(keeper_);
}

EnclosedProgram::EnclosedProgram(const Enclosure& enclosure, std::vector<std::string> command,
                                 const Environment& environment) {
  std::pair<Descriptor, Descriptor> ends = connected_ends();
  ::shutdown(ends.first.number(), SHUT_WR);
  // A filter cannot be taken off again, so it goes on a thread that ends.
  process_ =
      std::async(std::launch::async, [&] {
        deny_real_adapters();
        return spawn(std::move(command), environment, enclosure.folder(), ends.second, enclosure.group());
      }).get();
  output_ = std::move(ends.first);
}

bool EnclosedProgram::read(std::string& text) const { return append_from(output_, text); }

std::string EnclosedProgram::stop() {
  if (process_ == 0) return "";
  ::kill(process_, SIGKILL);
  const int status = wait_for_end(std::exchange(process_, 0));
  return WIFEXITED(status) ? fmt::format("status {}", WEXITSTATUS(status))
                           : fmt::format("signal {}", WTERMSIG(status));
}

}  // namespace weft::opensm
