// The built-in subnet administrator: answers queries from what the manager knows.
#pragma once

#include <vector>

#include "sim/ib/manager.hpp"
#include "wire/ib/records.hpp"

namespace weft::ib {

constexpr unsigned packet_lifetime = 18;  // 4.096 us times this power of two: about a second

struct AdministratorView {
  Subnet& subnet;
  const ManagedFabric& managed;
  Lid manager_lid;
  Block sm_information;
};

/// One packet for a Get; for a GetTable, a message of any length.
std::vector<std::uint8_t> answer_query(const AdministratorView& view, const Mad& query);

/// A query, and the records found for it so far.
struct Search {
  const AdministratorView& view;
  ConstBytes wanted;  // the record in the query
  std::uint64_t components;
  std::vector<std::uint8_t> found;
  bool single = false;  // a Get
};

/// Appends to `search.found`.
Status find_paths(Search& search);

}  // namespace weft::ib
