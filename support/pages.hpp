#pragma once

#include <cstddef>

namespace weft {

/// Asks the kernel, from all threads, to back fresh memory now. Page faults would otherwise be the sequential
/// part of filling a large table. Only a hint: it changes no contents and cannot fail.
void map_pages(void* memory, std::size_t bytes);

}  // namespace weft
