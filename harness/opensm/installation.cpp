#include "harness/opensm/installation.hpp"

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <unistd.h>

#include "support/error.hpp"

namespace weft::opensm {
namespace {

std::chrono::duration<double> read_timeout() {
  constexpr double usual = 600, longest = 1e6;
  const char* given = std::getenv(timeout_variable);
  const std::string_view text = given == nullptr ? "" : given;
  double seconds = usual;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  const bool in_range = seconds > 0 && seconds <= longest;
  if (!text.empty() && (error != std::errc() || end != text.end() || !in_range)) {
    throw InputError(fmt::format("{}: expected seconds, above 0 and up to {:.0f}, found '{}'",
                                 timeout_variable, longest, text));
  }
  return std::chrono::duration<double>(seconds);
}

}  // namespace

Installation find_installation() {
  const char* path = std::getenv("PATH");
  const std::string places = fmt::format("{}:/usr/local/sbin:/usr/sbin:/sbin", path == nullptr ? "" : path);
  std::vector<std::string> folders;
  boost::split(folders, places, boost::is_any_of(":"));
  for (const std::string& folder : folders) {
    const std::string program = folder + "/opensm";
    std::error_code absent;
    if (folder.starts_with('/') && std::filesystem::is_regular_file(program, absent) &&
        ::access(program.c_str(), X_OK) == 0)
      return {program, read_timeout()};
  }
  throw InputError(
      "OpenSM's engines need the program opensm, which is neither on PATH nor in /usr/sbin; install the "
      "package opensm");
}

}  // namespace weft::opensm
