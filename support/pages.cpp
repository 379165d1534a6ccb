#include "support/pages.hpp"

#include <memory>

#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace weft {

void map_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t chunk = std::size_t{1} << 19;  // a multiple of every page size
  if (std::align(chunk, 2 * chunk, memory, bytes) == nullptr) return;
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, bytes / chunk, [&](std::size_t i) {
      ::madvise(static_cast<char*>(memory) + i * chunk, chunk, MADV_POPULATE_WRITE);
    });
  });
}

}  // namespace weft
