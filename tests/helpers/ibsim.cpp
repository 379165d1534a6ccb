#include "tests/helpers/ibsim.hpp"

#include <fstream>
#include <sstream>

#include <sys/stat.h>

namespace weft::test {

Ibsim::Ibsim(const std::string& net, const ScratchFolder& folder)
    : folder_(folder),
      socket_("weft" + std::to_string(std::hash<std::string>{}(folder.path()))),
      process_({"env", "IBSIM_SOCKNAME=" + socket_, "ibsim", "-s", "-n", net}) {
  const bool listening = eventually([&] {
    std::ostringstream sockets;
    sockets << std::ifstream("/proc/net/unix").rdbuf();
    return sockets.str().find(socket_ + ":ctl") != std::string::npos;
  });
  if (!listening) throw std::runtime_error("ibsim did not start: " + process_.output_so_far());
}

Finished Ibsim::run(std::vector<std::string> words, const std::string& host) const {
  words.insert(words.begin(),
               {"IBSIM_SOCKNAME=" + socket_, "OSM_CACHE_DIR=" + folder_.path("sm"),
                "OSM_TMP_DIR=" + folder_.path("sm"), "timeout", "-s", "KILL", "120", "ibsim-run"});
  if (!host.empty()) words.insert(words.begin(), "SIM_HOST=" + host);
  words.insert(words.begin(), {"env", "-C", folder_.path()});
  return run_program(std::move(words));
}

Finished run_opensm_on_ibsim(const std::string& net, const ScratchFolder& folder,
                             std::vector<std::string> flags, const std::string& host) {
  ::mkdir(folder.path("sm").c_str(), S_IRWXU);
  flags.insert(flags.begin(), {"opensm", "-o", "-D", "0x43", "-f", folder.path("log")});
  return Ibsim(net, folder).run(std::move(flags), host);
}

}  // namespace weft::test
