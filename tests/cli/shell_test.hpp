#pragma once

#include <gmock/gmock.h>

#include "tests/helpers/process.hpp"

namespace weft::test {

/// Runs command lines in a scratch folder, with `weft` on the PATH and the checkout in $SOURCE.
class ShellTest : public ::testing::Test {
 protected:
  /// Standard error and output of a script that must end with `status`.
  std::string sh(const std::string& script, int status = 0) const {
    const Finished run = run_program({"bash", "-ec", "cd \"$0\"; PATH=$1:$PATH SOURCE=$2\n" + script,
                                      folder_.path(), build_path(""), source_path("")});
    EXPECT_EQ(run.status, status) << script << '\n' << run.out << run.err;
    return run.err + run.out;
  }

  ScratchFolder folder_;
};

}  // namespace weft::test
