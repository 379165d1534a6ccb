#pragma once

namespace weft {

/// While one exists on any thread, a warning that repeats an earlier one is dropped: for work that routes
/// many times over.
class WarnOnce {
 public:
  WarnOnce();
  WarnOnce(const WarnOnce&) = delete;
  WarnOnce& operator=(const WarnOnce&) = delete;
  ~WarnOnce();
};

}  // namespace weft
