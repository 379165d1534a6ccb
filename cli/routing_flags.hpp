// Flags that mean the same in every command that routes or judges.
#pragma once

#include "analysis/judging.hpp"
#include "cli/command.hpp"

namespace weft::cli {

/// --engine
Option add_engine_flag(const Command& command, std::string& engine);
/// --engines, which may also be written --engine. `otherwise` names those that run without it.
Option add_engines_flag(const Command& command, std::vector<std::string>& engines,
                        const std::string& otherwise = "");
/// --lanes
Option add_lanes_flag(const Command& command, unsigned& lanes);
/// A flag for each member of the request.
void add_engine_flags(const Command& command, analysis::EngineRequest& request);
/// --tables, which it returns, and --psl
Option add_tables_flags(const Command& command, analysis::TablesRequest& request);
/// --mcfdbs
Option add_multicast_flag(const Command& command, analysis::TablesRequest& request);
/// --sl2vl, --qos
void add_mapping_flags(const Command& command, analysis::SiteLanesRequest& request);
/// --seed, --bisections and the mapping flags
void add_judge_flags(const Command& command, analysis::JudgeRequest& request);
/// --write-certificate
void add_write_certificate_flag(const Command& command, analysis::JudgeRequest& request);

}  // namespace weft::cli
