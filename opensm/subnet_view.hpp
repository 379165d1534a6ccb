// OpenSM's picture of the subnet, in Weft's terms.
#pragma once

#include <optional>
#include <string_view>

#include "topologies/fabric.hpp"

// OpenSM's structures depend on its configuration, which its headers include too late. One has a member
// called `delete`.
#include <complib/cl_types.h>
#include <opensm/osm_config.h>
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define delete destroy
#include <opensm/osm_opensm.h>
#undef delete

namespace weft::ib {

/// The nodes and healthy links that OpenSM has found, with the LIDs that it gave them.
Fabric fabric_of(osm_subn_t& subnet);

/// The port of `fabric` that has the same node GUID and number.
std::optional<PortRef> find_port(const Fabric& fabric, const osm_physp_t& port);

/// The data lanes that the port will have once OpenSM has configured its link.
unsigned lanes_of(osm_opensm_t& opensm, const osm_physp_t& port);
/// Those that every link between switches will have, and can arbitrate among.
unsigned lanes_of(osm_opensm_t& opensm, const Fabric& fabric);

void log_line(osm_opensm_t& opensm, osm_log_level_t level, std::string_view message);

/// Holds the subnet's lock. OpenSM does so itself around its calls to an engine, but not around events.
class WriteLock {
 public:
  explicit WriteLock(osm_opensm_t& opensm) : lock_(&opensm.lock) { cl_plock_excl_acquire(lock_); }
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;
  ~WriteLock() { cl_plock_release(lock_); }

 private:
  cl_plock_t* lock_;
};

}  // namespace weft::ib
