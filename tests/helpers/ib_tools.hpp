// Running the real InfiniBand tools, which must only ever see an emulator.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include "tests/helpers/process.hpp"

namespace weft::test {

inline bool is_built(const std::string& file) { return ::access(build_path(file).c_str(), F_OK) == 0; }

inline bool has_live_discovery() {
  return run_weft({"exec", "torus:dims=3,hosts=1", "--", build_path("weft"), "discover", "ib", "--live"})
             .err.find("WEFT_LIVE") == std::string::npos;
}

class IbToolTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!is_built("libweft_umad.so")) GTEST_SKIP() << "the preload library is not built";
  }

  /// Runs a shell script in the scratch folder under `weft exec ARGUMENTS`. It may call `weft`,
  /// `fails COMMAND` and `await COMMAND`, which polls for up to a minute.
  Finished run_script(std::vector<std::string> arguments, const std::string& script) const {
    const std::string start =
        "set -e; cd \"$0\"; PATH=\"$1:$PATH\"; export OSM_CACHE_DIR=\"$0\" OSM_TMP_DIR=\"$0\"\n"
        "fails() { ! \"$@\"; }\n"
        "await() { n=0; until \"$@\" >/dev/null 2>&1; do n=$((n + 1)); [ $n -lt 1200 ]; sleep 0.05; done; "
        "}\n";
    arguments.insert(arguments.begin(), "exec");
    arguments.insert(arguments.end(), {"--", "sh", "-c", start + script, folder_.path(), build_path("")});
    return run_weft(arguments);
  }

  /// Its output, with each run of blanks and dots as one blank. The script must succeed.
  std::string output_of(const std::vector<std::string>& arguments, const std::string& script) const {
    const Finished run = run_script(arguments, script);
    EXPECT_EQ(run.status, 0) << script << '\n' << run.out << run.err;
    std::string text;
    for (std::size_t i = 0; i < run.out.size(); ++i) {
      const char c = run.out[i];
      const bool filler =
          c == ' ' || c == '\t' || (c == '.' && (run.out[i + 1] == '.' || text.ends_with(' ')));
      if (!filler || !text.ends_with(' ')) text += filler ? ' ' : c;
    }
    return text;
  }

  ScratchFolder folder_;
};

}  // namespace weft::test
