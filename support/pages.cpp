#include "support/pages.hpp"

#include <algorithm>
#include <cstring>

#include <sys/mman.h>

#include "support/parallel.hpp"

namespace weft {

void fill_pages(void* memory, std::size_t bytes, std::uint8_t value) {
  constexpr std::size_t chunk = std::size_t{1} << 19;  // a multiple of every page size
  if (bytes == 0) return;
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(memory) % chunk;
  run_tasks(bytes < 2 * chunk ? 1 : (skew + bytes + chunk - 1) / chunk, [&](std::size_t i,
                                                                            std::size_t /*worker*/) {
    const std::size_t first = std::max(i * chunk, skew) - skew;
    const std::size_t length = bytes < 2 * chunk ? bytes : std::min((i + 1) * chunk - skew, bytes) - first;
    char* const start = static_cast<char*>(memory) + first;
    if (length == chunk) ::madvise(start, length, MADV_POPULATE_WRITE);  // a hint: one call for many faults
    std::memset(start, value, length);
  });
}

}  // namespace weft
