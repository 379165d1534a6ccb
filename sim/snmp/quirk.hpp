// Ways in which real devices stray from the MIBs. A new one is a function in quirks/ and a line in
// quirks.def.
#pragma once

#include "sim/snmp/persona.hpp"

namespace weft::snmp {

/// A quirk that is set on a device of another kind does nothing.
/// `SwitchOrHost` takes in routers too.
enum class QuirkScope : std::uint8_t { Switch, SwitchOrHost, Unmanaged, Host, SwitchOrRouter };

struct Quirk {
  std::string_view name;
  QuirkScope scope;
  std::string_view summary;
  void (*edit_persona)(Persona&) = nullptr;                // before any table is made
  void (*edit_tables)(Tables&, const Persona&) = nullptr;  // on the device's own tables
};

/// In the order in which they apply; where two set the same thing, the later wins.
std::span<const Quirk> quirks();

/// The quirks that one vendor's devices have been seen to have, or much like them.
struct Profile {
  std::string_view name;
  std::vector<std::string_view> quirks;
};

std::span<const Profile> profiles();

namespace effects {
#define WEFT_PERSONA(name, function, ...) void function(Persona& self);
#define WEFT_TABLES(name, function, ...) void function(Tables& tables, const Persona& self);
#define WEFT_BOTH(...) WEFT_PERSONA(__VA_ARGS__) WEFT_TABLES(__VA_ARGS__)
#include "sim/snmp/quirks.def"
}  // namespace effects

}  // namespace weft::snmp
