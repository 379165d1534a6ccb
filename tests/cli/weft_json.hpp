#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/helpers/process.hpp"

namespace weft::test {

/// Runs a command with --json and expects that exit status.
inline nlohmann::json weft_json(std::vector<std::string> arguments, int status = 0) {
  arguments.emplace_back("--json");
  const Finished finished = run_weft(std::move(arguments));
  EXPECT_EQ(finished.status, status) << finished.err;
  return nlohmann::json::parse(finished.out);
}

}  // namespace weft::test
