// A switch's cages, the labels that people write for its ports, and the numbers that a scan gives them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "topologies/identifiers.hpp"

namespace weft {

/// Ports are numbered cage by cage. On a switch that is set up for splitting, each port has two numbers, and
/// one that is not split uses the first.
struct Faceplate {
  unsigned ports = 0;     // before any is split
  unsigned per_cage = 1;  // 2 in a twin-port cage
  unsigned split = 1;     // the numbers that a port has

  unsigned numbers() const { return ports * split; }
  unsigned numbers_per_cage() const { return per_cage * split; }
  unsigned cages() const { return ports / per_cage; }
  /// From 0.
  unsigned cage_of(PortNumber port) const { return (raw(port) - 1) / numbers_per_cage(); }
  /// "17", "17/2" for a twin-port cage or for `half` of a port, and "1/17/2/1" for both.
  std::string label(PortNumber port, bool half) const;
};

/// Reads the labels of one switch together, because "1/17" may name a module and a port, or a cage and a
/// port.
class PortLabels {
 public:
  struct Port {
    PortNumber number{};
    bool half = false;
  };

  /// Where `per_cage` is not known, the labels decide.
  PortLabels(const std::vector<std::string_view>& labels, unsigned ports, std::optional<unsigned> per_cage);

  /// It is split if any label names half a port.
  const Faceplate& faceplate() const { return faceplate_; }
  /// Nothing if the label names no port of the switch.
  std::optional<Port> find(std::string_view label) const;

 private:
  std::vector<unsigned> steps_of(std::string_view label) const;

  Faceplate faceplate_;
  std::size_t module_from_ = 0;  // labels with at least this many numbers start with the module's
};

}  // namespace weft
