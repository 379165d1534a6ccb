// What crosses between Python and the libraries. Nothing here depends on Python.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/routing_source.hpp"
#include "report/text/rendered.hpp"

namespace weft::python {

/// A read-only array in row order, which keeps its memory alive.
struct Array {
  std::shared_ptr<const void> data;
  char format = 'B';  // as in Python's struct module
  std::ptrdiff_t item_bytes = 1;
  std::vector<std::ptrdiff_t> shape;
};

/// A name such as "channels.port" makes an array one column of a table.
using Arrays = std::map<std::string, Array>;

/// A routing is only ever used with the fabric that it was made for.
struct Routed {
  Fabric fabric;
  analysis::SourcedRouting sourced;

  /// Throws InputError unless `other` has the same nodes and cables.
  void require_fabric(const Fabric& other) const;
};

/// What an operation works on, beside its keywords.
struct Operands {
  std::vector<Fabric> fabrics;
  std::shared_ptr<const Routed> routed;
  std::vector<std::string> data;

  /// Throws InputError if it has only Ethernet.
  const Fabric& fabric() const;
  const Fabric& any_fabric() const { return fabrics.at(0); }
  const Routed& routing() const;
};

enum class Ending : std::uint8_t { Passed, Failed, BadInput, JobFailed, OutOfMemory, Cancelled };

struct Outcome {
  Rendered rendered;  // after an error, the text is its message
  Ending ending = Ending::Passed;
  Arrays arrays;
  std::optional<Fabric> fabric;
  std::shared_ptr<Routed> routed;
};

constexpr Ending ending_if(bool passed) { return passed ? Ending::Passed : Ending::Failed; }

}  // namespace weft::python
