// Flags that put data on cables, and the flag that asks for a page.
#pragma once

#include "cli/command.hpp"
#include "report/fabric_view.hpp"

namespace weft::cli {

/// --counters, --guid-column, --port-column, --time-column, --metrics
inline void add_counter_flags(const Command& command, report::ViewRequest& request) {
  const Option file =
      command.option("--counters", request.counters, "Port counters in CSV, joined by GUID and port")
          .value_name("FILE");
  const auto column = [&](const std::string& name, std::string& value, const std::string& what) {
    command.option(name, value, "The heading, or the number from 1, of the column of " + what)
        .value_name("COLUMN")
        .needs(file);
  };
  column("--guid-column", request.columns.guid, "GUIDs");
  column("--port-column", request.columns.port, "ports");
  column("--time-column", request.columns.time, "time stamps");
  command
      .option("--metrics", request.columns.metrics,
              "The columns to take, as COLUMN or NAME=COLUMN; all by default")
      .comma_separated()
      .value_name("COLUMN")
      .needs(file);
}

inline Option add_html_flag(const Command& command, std::string& path) {
  return command.option("--html", path, "Also write the result as a page that works offline")
      .value_name("FILE");
}

}  // namespace weft::cli
