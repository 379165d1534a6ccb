#pragma once

#include <functional>

namespace weft {

constexpr unsigned max_threads = 1024;

/// Runs `work` with its parallel loops on `threads` threads, whatever the core count; 0 means one a core.
void with_threads(unsigned threads, const std::function<void()>& work);

}  // namespace weft
