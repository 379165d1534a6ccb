#include "support/own_files.hpp"

#include <utility>

#include "support/error.hpp"

namespace weft {
namespace {

std::filesystem::path named_command;

}  // namespace

std::filesystem::path command_path() {
  return named_command.empty() ? std::filesystem::read_symlink("/proc/self/exe") : named_command;
}

void set_command_path(std::filesystem::path path) { named_command = std::move(path); }

std::filesystem::path find_own_file(std::string_view name, std::string_view built, std::string_view installed,
                                    std::string_view advice) {
  const auto place = [&, own = command_path().parent_path()](std::string_view folder) {
    return (own / folder / name).lexically_normal();
  };
  for (const std::string_view folder : {built, installed}) {
    if (std::filesystem::exists(place(folder))) return place(folder);
  }
  throw InputError(fmt::format("{} is neither in {} nor in {}; {}", name, place(built).parent_path().string(),
                               place(installed).parent_path().string(), advice));
}

}  // namespace weft
