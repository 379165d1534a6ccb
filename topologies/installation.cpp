#include "topologies/installation.hpp"

namespace weft {

Fields fields_of(RackLayout& racks) {
  return {{"hosts_per_rack",
           &racks.hosts_per_rack,
           "The most hosts in a rack; by default 32, or as many of a group as fit",
           {.range = {1, 10'000}}},
          {"host_units", &racks.host_units, "A host's height in rack units", {.range = {0, max_rack_units}}},
          {"host_watts", &racks.host_watts, "The power that a host draws", {.range = {0, max_device_watts}}},
          {"rack_units", &racks.rack_units, "A rack's height", {.range = {1, max_rack_units}}},
          {"rack_watts", &racks.rack_watts, "The most power that a rack may draw", {.range = {1, 1e7}}},
          {"racks_per_row", &racks.racks_per_row, "Racks in a row", {.range = {1, 10'000}}},
          {"rack_width_m", &racks.rack_width_m, "A rack's width in metres", {.range = {0.1, 10}}},
          {"row_pitch_m", &racks.row_pitch_m, "From one row to the next", {.range = {0.1, 100}}},
          {"tray_m", &racks.tray_m, "From a rack's top to the cable tray", {.range = {0, 100}}},
          {"slack_m", &racks.slack_m, "Added to every cable", {.range = {0, 100}}}};
}

Fields fields_of(Rack& rack) {
  const FieldForm position{.range = {1, max_rack_position}, .required = true};
  return {{"name", &rack.name, "The rack's name", {.required = true}},
          {"row", &rack.row, "Its row", position},
          {"column", &rack.column, "Its place in the row", position}};
}

}  // namespace weft
