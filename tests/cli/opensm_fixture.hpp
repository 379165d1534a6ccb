// Debian's OpenSM, run by scripts against the emulator.
#pragma once

#include "tests/helpers/ib_tools.hpp"

namespace weft::test {

class OpenSm : public IbToolTest {
 protected:
  void SetUp() override {
    IbToolTest::SetUp();
    folder_.write("opensm.conf", "force_log_flush TRUE\n");
  }

  void configure(const std::string& options) const {
    folder_.write("opensm.conf", folder_.read("opensm.conf") + options);
  }

  /// An OpenSM that can load the plug-in, even one that is built with the address sanitizer.
  static std::string opensm(const std::string& flags) {
    return R"(LD_LIBRARY_PATH="$1" LD_PRELOAD="$WEFT_SANITIZER_RUNTIME $LD_PRELOAD" )"
           "opensm -F opensm.conf -f opensm.log " +
           flags;
  }

  /// Starts OpenSM as `$sm` for the rest of a script, and waits until the subnet is up. The script may then
  /// call `sweeps N`, which holds after so many; `sweep`, which waits for one more; and `read_back`, which
  /// discovers found.txt and its routing in the folder `read`.
  static std::string started(const std::string& flags) {
    return "rm -f opensm.log; " + opensm("-s 0 " + flags) + R"sh( > /dev/null & sm=$!
trap 'kill -KILL $sm' EXIT
sweeps() { [ "$(grep -c 'SUBNET UP' opensm.log)" -ge $1 ]; }
sweep() { next=$(($(grep -c 'SUBNET UP' opensm.log) + 1)); kill -HUP $sm; await sweeps $next; }
read_back() { weft discover ib --live --in-flight 4 -o found.txt --out read "$@"; }
await sweeps 1
)sh";
  }

  std::string log() const { return folder_.read("opensm.log"); }
};

class OpenSmWithPlugin : public OpenSm {
 protected:
  void SetUp() override {
    OpenSm::SetUp();
    if (!is_built("libweft_opensm.so") || !has_live_discovery())
      GTEST_SKIP() << "an optional part is not built";
    configure("event_plugin_name weft_opensm\nsweep_on_trap FALSE\n");
  }
};

}  // namespace weft::test
