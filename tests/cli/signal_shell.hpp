#pragma once

#include "tests/helpers/ethernet_lab.hpp"
#include "tests/helpers/process.hpp"

namespace weft::test {

/// The script starts in the folder, with `weft` as $1, and with signals as they are in a terminal.
inline std::vector<std::string> shell_in(const ScratchFolder& folder, const std::string& script) {
  return {"env",
          "--default-signal",
          "-C",
          folder.path(),
          "sh",
          "-c",
          script,
          "sh",
          build_path("weft"),
          lab_path(),
          source_path("examples/planning/cluster.json")};
}

/// Leaves descriptor 4 as a pipe that nobody reads.
inline const std::string close_a_pipe = "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; ";

}  // namespace weft::test
