// weft_fuzz --target=NAME [libFuzzer's arguments]
// Built without WEFT_FUZZ, it takes only files, and runs the target once on each.
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <span>

#include <tbb/global_control.h>

#include "support/log.hpp"
#include "support/registry.hpp"

namespace weft::fuzz {

#define WEFT_FUZZ_TARGET(name) void fuzz_##name(std::string_view bytes);
#include "tests/fuzz/targets.def"
#undef WEFT_FUZZ_TARGET

namespace {

struct Target {
  std::string_view name;
  void (*run)(std::string_view bytes);
};

constexpr std::array targets{
#define WEFT_FUZZ_TARGET(name) Target{#name, fuzz_##name},
#include "tests/fuzz/targets.def"
#undef WEFT_FUZZ_TARGET
};

const Target& chosen_target(std::span<char*> arguments) {
  constexpr std::string_view flag = "--target=";
  std::string_view name;
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) name = argument.substr(flag.size());
  }
  try {
    return find_registered(targets, name, "--target");
  } catch (const InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    std::exit(2);
  }
}

const Target* target = nullptr;

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  weft::fuzz::target = &weft::fuzz::chosen_target({*arguments, static_cast<std::size_t>(*count)});
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  weft::set_log_sink([](weft::LogLevel, std::string_view) {});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    weft::fuzz::target->run({reinterpret_cast<const char*>(data), size});
  } catch (const weft::InputError&) {
  } catch (const weft::JobFailure&) {
  }
  return 0;
}

#ifndef WEFT_FUZZ
int main(int count, char** arguments) {
  LLVMFuzzerInitialize(&count, &arguments);
  int replayed = 0;
  for (const char* path : std::span(arguments, count).subspan(1)) {
    if (*path == '-') continue;
    std::fprintf(stderr, "Running: %s\n", path);
    std::ifstream file(path, std::ios::binary);
    if (!file) return 2;
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    ++replayed;
  }
  return replayed > 0 ? 0 : 2;
}
#endif
