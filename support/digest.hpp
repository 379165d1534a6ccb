#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

/// The size and CRC-32 of some bytes: enough to notice a changed file, but no defence against forgery.
class Digest {
 public:
  void add(std::string_view bytes);
  std::string text() const;

 private:
  std::uint64_t size_ = 0;
  unsigned long sum_ = 0;
};

/// Throws InputError if the file cannot be read.
std::string digest_of_file(const std::string& path);

}  // namespace weft
