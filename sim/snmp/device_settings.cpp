#include <algorithm>

#include <fnmatch.h>

#include "sim/snmp/draw.hpp"
#include "sim/snmp/emulation.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/json_input.hpp"
#include "support/log.hpp"
#include "support/registry.hpp"

namespace weft::snmp {
namespace {

constexpr std::string_view mixed_profile = "mixed";

bool matches_name(const DeviceSetting& setting, const EthernetDevice& device) {
  return setting.match == device.name || fnmatch(setting.match.c_str(), device.name.c_str(), 0) == 0;
}

bool selects(const DeviceSetting& setting, const EthernetDevice& device, Draw draw) {
  return (setting.kind == DeviceSetting::Kind::Any ||
          (setting.kind == DeviceSetting::Kind::Host) == device.is_host()) &&
         matches_name(setting, device) && draw(device.name).chance(setting.share);
}

bool fits(const Quirk& quirk, const EthernetDevice& device) {
  using enum QuirkScope;
  if (device.is_host())
    return (quirk.scope == SwitchOrHost || quirk.scope == Host) && (device.has_agent || device.runs_lldp);
  if (device.kind == EthernetDeviceKind::UnmanagedSwitch) return quirk.scope == Unmanaged;
  return quirk.scope == SwitchOrHost || quirk.scope == SwitchOrRouter ||
         (quirk.scope == Switch && device.is_switch());
}

void add_quirk(std::string_view name, const EthernetDevice& device, DeviceSetting& own) {
  const bool has_it = std::find(own.quirks.begin(), own.quirks.end(), name) != own.quirks.end();
  if (!has_it && fits(find_registered(quirks(), name, "quirk"), device)) own.quirks.emplace_back(name);
}

void check_names(const DeviceSetting& setting) {
  for (const std::string& name : setting.quirks) find_registered(quirks(), name, "quirk");
  if (!setting.profile.empty() && setting.profile != mixed_profile) {
    find_registered(profiles(), setting.profile, "profile (other than mixed)");
  }
}

}  // namespace

EmulationSettings spelled_out(const EthernetNetwork& network, const EmulationSettings& settings) {
  for (const DeviceSetting& setting : settings.devices) {
    check_names(setting);
    const auto is_named = [&](const EthernetDevice& device) { return matches_name(setting, device); };
    if (setting.match != "*" && std::ranges::none_of(network.devices, is_named))
      warn(fmt::format("no Ethernet device has a name like '{}', so its settings do nothing", setting.match));
  }
  EmulationSettings result{settings.seed, settings.broadcasters};
  std::size_t dealt = Draw(settings.seed)("profile").below(profiles().size());
  for (const EthernetDevice& device : network.devices) {
    DeviceSetting own{.match = device.name};
    for (std::size_t i = 0; i < settings.devices.size(); ++i) {
      const DeviceSetting& setting = settings.devices[i];
      if (!selects(setting, device, Draw(settings.seed)(i))) continue;
      if (!setting.profile.empty() && (device.is_managed_switch() || device.is_router())) {
        const Profile& profile = setting.profile == mixed_profile
                                     ? profiles()[dealt++ % profiles().size()]
                                     : find_registered(profiles(), setting.profile, "profile");
        for (const std::string_view name : profile.quirks) add_quirk(name, device, own);
      }
      for (const std::string& name : setting.quirks) add_quirk(name, device, own);
      if (setting.aged && device.is_managed_switch()) own.aged = setting.aged;
      if (setting.loss && device.has_agent) own.loss = setting.loss;
      if (setting.delay_ms && device.has_agent) own.delay_ms = setting.delay_ms;
    }
    if (!own.quirks.empty() || own.aged || own.loss || own.delay_ms) result.devices.push_back(std::move(own));
  }
  return result;
}

std::vector<DeviceSetting> read_device_settings(const JsonValue& list) {
  std::vector<DeviceSetting> settings;
  for (const JsonValue& entry : list.items()) {
    entry.allow_keys({"match", "kind", "share", "profile", "quirks", "aged", "loss", "delay_ms"});
    DeviceSetting& setting = settings.emplace_back();
    if (const auto value = entry.find("match")) setting.match = value->text();
    if (const auto value = entry.find("kind")) {
      setting.kind = static_cast<DeviceSetting::Kind>(value->choice({"any", "switch", "host"}));
    }
    if (const auto value = entry.find("share")) setting.share = value->number(0, 1);
    if (const auto value = entry.find("profile")) {
      setting.profile = value->text() == mixed_profile ? mixed_profile : value->registered(profiles()).name;
    }
    if (const auto value = entry.find("quirks")) {
      for (const JsonValue& name : value->items())
        setting.quirks.emplace_back(name.registered(quirks()).name);
    }
    if (const auto value = entry.find("aged")) setting.aged = value->number(0, 1);
    if (const auto value = entry.find("loss")) setting.loss = value->number(0, 1);
    if (const auto value = entry.find("delay_ms")) setting.delay_ms = value->integer(0U, 60'000U);
  }
  return settings;
}

}  // namespace weft::snmp
