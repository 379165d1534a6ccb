#pragma once

#include "sim/traffic/credits/state.hpp"

namespace weft::traffic::credits {

/// A fabric that gives smaller batches is small enough for the cache.
constexpr std::size_t min_prefetch_batch = 32;

/// Brings what the events are likely to touch into the cache. It changes no result.
void prefetch(const Network& network, const State& state, std::span<const Event> batch);

}  // namespace weft::traffic::credits
