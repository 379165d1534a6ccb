// What the parts of the preload library share.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "wire/ib/socket_client.hpp"

namespace weft::ib::preload {

/// The one adapter that programs see, whatever node they are attached to.
constexpr const char* adapter_name = "weft0";

inline bool is_our_adapter(const char* name) {
  return name == nullptr || std::string_view(name) == adapter_name;
}
inline const char* socket_path() { return std::getenv(socket_variable); }

inline ConstBytes attachment() {
  const char* name = std::getenv(attach_variable);
  return text_bytes(name == nullptr ? "" : name);
}

/// Ends a call as libibumad does: a failure sets errno and is returned negated.
inline int finish(int result) {
  if (result < 0) errno = -result;
  return result;
}

/// Prints the emulator's reason for a failure, which an errno value cannot carry.
inline int finish(int result, const Answer& answer) {
  if (result < 0 && !answer.body.empty()) std::fprintf(stderr, "weft: %s\n", answer.body.c_str());
  return finish(result);
}

}  // namespace weft::ib::preload
