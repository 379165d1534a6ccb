#include "support/digest.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include <zlib.h>

#include "support/error.hpp"

namespace weft {

void Digest::add(std::string_view bytes) {
  size_ += bytes.size();
  if (!bytes.empty()) sum_ = crc32_z(sum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string Digest::text() const { return fmt::format("{}-{:08x}", size_, sum_); }

std::string digest_of_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 20, '\0');
  Digest digest;
  while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0)
    digest.add(std::string_view(block).substr(0, file.gcount()));
  if (!file.eof()) throw InputError(path, fmt::format("cannot read: {}", std::strerror(errno)));
  return digest.text();
}

}  // namespace weft
