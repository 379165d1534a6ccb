// Access to a real fabric. It is an optional part of the build; without it these throw InputError.
#pragma once

#include <memory>
#include <string>

#include "discovery/ib/discovery.hpp"

namespace weft::ib {

struct LivePort {
  std::string adapter;  // such as "mlx5_0"; empty for the first that is up
  unsigned port = 0;    // 0 likewise
};

/// Lets libibnetdisc walk the fabric. It only reads.
Discovery discover_by_ibnetdisc(const LivePort& port, const RequestOptions& options = {});

/// A transport on libibumad that refuses to send anything but Get and GetTable.
std::unique_ptr<Transport> open_live_transport(const LivePort& port);

}  // namespace weft::ib
