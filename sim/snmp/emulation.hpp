// SNMP agents whose tables follow from an Ethernet network. An address a.b.c.d of the model is served, and
// shown in all tables, as 127.b.c.d.
#pragma once

#include "sim/snmp/agent.hpp"

namespace weft {
class JsonValue;
}

namespace weft::snmp {

/// What is set on some devices. Of several that select a device, quirks add up and the last number counts.
struct DeviceSetting {
  enum class Kind : std::uint8_t { Any, Switch, Host };

  std::string match = "*";  // a shell pattern for names
  Kind kind = Kind::Any;
  double share = 1;     // of the devices that match, chosen by the seed
  std::string profile;  // for managed switches and routers; "mixed" deals all profiles out in turn
  std::vector<std::string> quirks;
  std::optional<double> aged;  // the share of forwarding entries that are gone
  std::optional<double> loss;
  std::optional<unsigned> delay_ms;
};

struct EmulationSettings {
  std::uint64_t seed = 1;
  unsigned broadcasters = 32;  // stations that every switch of their VLAN has learned
  std::vector<DeviceSetting> devices;
};

/// Reads a list of settings, as in a scenario's "devices".
std::vector<DeviceSetting> read_device_settings(const JsonValue& list);

/// The same network and settings give the same values. Tables are made when an agent is first asked.
/// Throws InputError for an unknown quirk or profile.
std::vector<Agent> emulate(const EthernetNetwork& network, const EmulationSettings& settings = {});

/// The same settings with one entry for each device that they change, and no patterns, shares or profiles.
EmulationSettings spelled_out(const EthernetNetwork& network, const EmulationSettings& settings);

}  // namespace weft::snmp
