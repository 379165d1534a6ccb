// The Ethernet management network beside an InfiniBand fabric.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "support/ids.hpp"

namespace weft {

enum class EthernetDeviceId : std::uint32_t {};
using MacAddress = std::array<std::uint8_t, 6>;

enum class EthernetDeviceKind : std::uint8_t { Switch, Host };

struct EthernetPort {
  std::string name;
  MacAddress mac{};
};

struct EthernetDevice {
  EthernetDeviceKind kind = EthernetDeviceKind::Host;
  std::string name;
  std::vector<EthernetPort> ports;
};

struct EthernetPortRef {
  EthernetDeviceId device{};
  std::uint32_t port = 0;  // position in the device's `ports`
};

struct EthernetLink {
  EthernetPortRef a;
  EthernetPortRef b;
};

struct EthernetNetwork {
  IdVector<EthernetDeviceId, EthernetDevice> devices;
  std::vector<EthernetLink> links;
};

}  // namespace weft
