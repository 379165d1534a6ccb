// Faults in how an agent answers; agent.cpp carries them out.
#include "sim/snmp/quirk.hpp"

namespace weft::snmp::effects {

using enum Column;

void endless_time_filter(Persona& self) { self.misbehaviour.endless_time_filter = true; }

void get_fails(Persona& self) { self.misbehaviour.get_fails = true; }

void unordered_rows(Persona& self) { self.misbehaviour.unordered_rows = true; }

void oversized_bulk(Persona& self) { self.misbehaviour.large_bulk = Misbehaviour::LargeBulk::Lost; }

void bulk_too_big(Persona& self) { self.misbehaviour.large_bulk = Misbehaviour::LargeBulk::TooBig; }

void stalls(Persona& self) { self.misbehaviour.stalls_at = ipAdEntNetMask; }

}  // namespace weft::snmp::effects
