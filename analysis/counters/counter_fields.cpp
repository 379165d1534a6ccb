#include "analysis/counters/counter_fields.hpp"

namespace weft::analysis {

Fields fields_of(CounterRequest& request) {
  const std::string column = "The heading, or the number from 1, of the column of ";
  const Fields columns{{"guid_column", &request.columns.guid, column + "GUIDs or names", {"COLUMN"}},
                       {"port_column", &request.columns.port, column + "ports", {"COLUMN"}},
                       {"time_column", &request.columns.time, column + "time stamps", {"COLUMN"}},
                       {"metrics",
                        &request.columns.metrics,
                        "The columns to take, as COLUMN or NAME=COLUMN; all by default",
                        {.kind = "COLUMN", .commas = true}}};
  return Fields{{"counters",
                 &request.path,
                 "Port counters in CSV or in ibdiagnet2.db_csv, joined by node and port",
                 {"FILE"}}} +
         needing("counters", columns);
}

}  // namespace weft::analysis
