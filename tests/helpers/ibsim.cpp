#include "tests/helpers/ibsim.hpp"

#include <fstream>
#include <sstream>

#include <sys/stat.h>

namespace weft::test {

Finished run_opensm_on_ibsim(const std::string& net, const ScratchFolder& folder,
                             std::vector<std::string> flags, const std::string& host) {
  ::mkdir(folder.path("sm").c_str(), S_IRWXU);
  const std::string name = "weft" + std::to_string(std::hash<std::string>{}(folder.path()));
  const Process simulator({"env", "IBSIM_SOCKNAME=" + name, "ibsim", "-s", "-n", net});
  const bool listening = eventually([&] {
    std::ostringstream sockets;
    sockets << std::ifstream("/proc/net/unix").rdbuf();
    return sockets.str().find(name + ":ctl") != std::string::npos;
  });
  if (!listening) return {1, "", "ibsim did not start"};
  flags.insert(flags.begin(), {"IBSIM_SOCKNAME=" + name, "OSM_CACHE_DIR=" + folder.path("sm"),
                               "OSM_TMP_DIR=" + folder.path("sm"), "timeout", "-s", "KILL", "120",
                               "ibsim-run", "opensm", "-o", "-D", "0x43", "-f", folder.path("log")});
  if (!host.empty()) flags.insert(flags.begin(), "SIM_HOST=" + host);
  flags.insert(flags.begin(), {"env", "-C", folder.path()});
  return run_program(std::move(flags));
}

}  // namespace weft::test
