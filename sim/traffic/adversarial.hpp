#pragma once

#include "sim/traffic/patterns.hpp"
#include "topologies/fabric.hpp"

namespace weft::traffic {

/// One phase that the fabric's shape makes hard for shortest paths. Throws InputError if it leaves no rank a
/// partner, or without the context's fabric.
Pattern adversarial_pattern(const Spec& spec, const PatternContext& context);

}  // namespace weft::traffic
