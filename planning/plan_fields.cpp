#include "planning/plan_fields.hpp"

#include "support/output_fields.hpp"

namespace weft::plan {

Fields requirement_fields(Requirements& needs) {
  return fields_of(needs) + fields_of(needs.ownership) + fields_of(needs.constraints);
}

Fields fields_of(PlanRequest& request) {
  return {
      {"proposal", &request.proposal, "Price and judge a vendor's cable list, in CSV or NDT", {"FILE"}},
      {"expand",
       &request.expand,
       "Add the hosts to this fabric",
       {.kind = "FABRIC", .excludes = {"proposal"}}},
      {"choose", &request.choose, "Judge only this design of the search", {"ID"}},
      {"exact", &request.exact, "Route all designs that are not screened out with the engine, however large"},
      {"exhaustive", &request.exhaustive, "Route every design with the engine; screen none out"},
      folder_output("out", request.out, "Write the chosen design's parts list, cable list and fabric here",
                    {paper_names.begin(), paper_names.end()})};
}

}  // namespace weft::plan
