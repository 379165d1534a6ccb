#include "harness/ib/client_environment.hpp"

#include <cstdlib>
#include <filesystem>

#include "support/error.hpp"
#include "support/own_files.hpp"
#include "wire/ib/socket_protocol.hpp"

namespace weft::ib {
namespace {

constexpr const char* library_name = "libweft_umad.so";

std::pair<std::string, std::string> put_first(const char* variable, const std::string& entry) {
  const char* earlier = std::getenv(variable);
  return {variable, earlier == nullptr || *earlier == '\0' ? entry : fmt::format("{}:{}", entry, earlier)};
}

}  // namespace

Environment client_environment(const std::string& socket, const std::string& attach) {
  const std::filesystem::path library =
      find_own_file(library_name, ".", WEFT_PRELOAD_FOLDER, "build with libibumad-dev and -DWEFT_PRELOAD=ON");
  // The loader would skip a path that it splits, and the program would then talk to real adapters.
  const bool has_blank = library.string().find(' ') != std::string::npos;
  if (library.string().find_first_of(has_blank ? ":;$" : ":$") != std::string::npos) {
    throw InputError(library.string(), "the loader cannot preload from a path with ':', ';' or '$' in it");
  }
  Environment environment{put_first("LD_PRELOAD", has_blank ? library_name : library.string()),
                          {socket_variable, std::filesystem::absolute(socket)},
                          {attach_variable, attach}};
  if (has_blank) environment.push_back(put_first("LD_LIBRARY_PATH", library.parent_path()));
  // Left to itself, OpenSM would write this fabric's LIDs and dumps over those of the host's real one.
  for (const char* folder : {"OSM_CACHE_DIR", "OSM_TMP_DIR"}) {
    if (std::getenv(folder) == nullptr) environment.emplace_back(folder, ".");
  }
  return environment;
}

}  // namespace weft::ib
