// Faults in how an agent answers; agent.cpp carries them out.
#include "sim/snmp/quirk.hpp"

namespace weft::snmp::effects {

using enum Column;

QuirkEffect endless_time_filter() {
  return {[](Persona& self) { self.misbehaviour.endless_time_filter = true; }};
}

QuirkEffect get_fails() {
  return {[](Persona& self) { self.misbehaviour.get_fails = true; }};
}

QuirkEffect unordered_rows() {
  return {[](Persona& self) { self.misbehaviour.unordered_rows = true; }};
}

QuirkEffect oversized_bulk() {
  return {[](Persona& self) { self.misbehaviour.large_bulk = Misbehaviour::LargeBulk::Lost; }};
}

QuirkEffect bulk_too_big() {
  return {[](Persona& self) { self.misbehaviour.large_bulk = Misbehaviour::LargeBulk::TooBig; }};
}

QuirkEffect stalls() {
  return {[](Persona& self) { self.misbehaviour.stalls_at = ipAdEntNetMask; }};
}

}  // namespace weft::snmp::effects
