// Filling large tables. Page faults would otherwise be the sequential part of an engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace weft {

/// Leaves the elements that `resize` adds to a vector unset, so that their pages stay untouched.
template <class T>
struct UninitializedAllocator : std::allocator<T> {
  template <class U>
  struct rebind {
    using other = UninitializedAllocator<U>;
  };

  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
};

/// Sets every byte, from all threads.
void fill_pages(void* memory, std::size_t bytes, std::uint8_t value);

}  // namespace weft
