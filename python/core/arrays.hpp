// Fabrics, routings and results as arrays. A "destination" is a row of the forwarding tables: one LID.
#pragma once

#include <cstdint>
#include <type_traits>

#include "analysis/traffic.hpp"
#include "python/core/values.hpp"

namespace weft::python {

/// Routes times hops, in one call for paths.
constexpr std::size_t max_path_cells = 500'000'000;

struct Destination {
  EndpointId owner{};
  Lid lid{};
};

std::vector<Destination> destinations_of(const SwitchGraph& graph);

/// Shares `items`, which lie inside `owner`.
template <class T>
Array shared_array(const std::shared_ptr<const void>& owner, const T* items,
                   std::vector<std::ptrdiff_t> shape) {
  static constexpr T none{};  // Python wants an address for an empty array too
  constexpr char format = std::is_floating_point_v<T> ? 'd'
                          : std::is_signed_v<T>       ? "?bh?i???l"[sizeof(T)]
                                                      : "?BH?I???L"[sizeof(T)];
  return {{owner, items == nullptr ? &none : items}, format, sizeof(T), std::move(shape)};
}

/// The tables `nodes`, `cables`, `switches`, `channels` and `destinations`, without their texts.
Arrays fabric_arrays(const Fabric& fabric);
/// Hops between switches; -1 where there is no path.
Array distance_array(const SwitchGraph& graph);
/// `tables` and `levels`, which share the routing's memory, and `source_groups`.
Arrays routing_arrays(const std::shared_ptr<const Routed>& routed);
/// Between each of the rows `sources` and each of `targets` that another port owns.
Arrays path_arrays(const Routed& routed, const std::vector<std::uint32_t>& sources,
                   const std::vector<std::uint32_t>& targets);
/// Takes the rates of single flows out of the study, as one table for each job, named by its number.
Arrays take_flow_rates(const Fabric& fabric, analysis::FlowStudy& study);

}  // namespace weft::python
