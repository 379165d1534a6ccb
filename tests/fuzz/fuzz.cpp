#include "tests/fuzz/fuzz.hpp"

#include <algorithm>
#include <stdexcept>

#include <sys/mman.h>
#include <unistd.h>

#include "support/terminal_text.hpp"

namespace weft::fuzz {

MemoryFile::MemoryFile(std::string_view bytes) : descriptor_(::memfd_create("input", MFD_CLOEXEC)) {
  require(::write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes), "the input fits in memory");
}

MemoryFile::~MemoryFile() { ::close(descriptor_); }

TextFile text_file(std::string_view bytes) {
  return {"input", read_text_file(MemoryFile(bytes).path()).text};
}

std::string_view take_until(std::string_view& bytes, char separator) {
  const std::string_view taken = bytes.substr(0, bytes.find(separator));
  bytes.remove_prefix(std::min(taken.size() + 1, bytes.size()));
  return taken;
}

bool may_leave_folder(std::string_view text) {
  std::string buffer;
  const auto has = [plain = plain_text(text, buffer)](std::string_view part) {
    return plain.find(part) != std::string_view::npos;
  };
  return has("\"/") || has("..") || has("\\/") || has("\\u002") || has("WEFT_CAPTURES");
}

void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("not true: " + std::string(promise));
}

}  // namespace weft::fuzz
