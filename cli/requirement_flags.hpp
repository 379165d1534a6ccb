#pragma once

#include "cli/command.hpp"
#include "planning/requirements.hpp"

namespace weft::cli {

/// The flags of `plan` that take the place of what the requirements file says.
struct RequirementFlags {
  std::optional<unsigned> hosts;
  std::optional<unsigned> adapters;
  std::optional<double> growth;
  std::optional<unsigned> lanes;
  std::optional<unsigned> seeds;
  std::optional<std::uint64_t> seed;
  std::optional<unsigned> bisections;
  std::string catalogue;
  std::string engine;
  std::vector<std::string> families;
  std::vector<std::string> switches;
  plan::Constraints limits;

  void declare(const Command& command);
  plan::Requirements applied_to(plan::Requirements needs) const;
};

}  // namespace weft::cli
