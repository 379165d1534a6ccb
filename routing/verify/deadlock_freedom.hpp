// Whether a routing can deadlock depends on the SLs that applications give their packets.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace weft {

/// Which SL a route takes. Multicast takes SL 0 in each case.
enum class LevelUse : std::uint8_t {
  Own,          // the one that was computed for it, as ibdmchk assumes
  Connections,  // its own or the reverse route's: a connection made through the CM has one SL for both ways
  Level0,       // SL 0, as under UCX and NCCL, which ask for no path record
};
inline constexpr std::array level_uses{LevelUse::Own, LevelUse::Connections, LevelUse::Level0};

template <class T>
struct ByLevelUse {
  T own{};
  T connections{};
  T level0{};

  T& operator[](LevelUse use) { return this->*member(use); }
  const T& operator[](LevelUse use) const { return this->*member(use); }
  bool operator==(const ByLevelUse&) const = default;

 private:
  static constexpr T ByLevelUse::*member(LevelUse use) {
    if (use == LevelUse::Own) return &ByLevelUse::own;
    return use == LevelUse::Connections ? &ByLevelUse::connections : &ByLevelUse::level0;
  }
};

/// The routes that, together with any multicast trees, make no credit loop and meet no forwarding loop.
enum class SafeRoutes : std::uint8_t { None, Hosts, All };

using DeadlockFreedom = ByLevelUse<SafeRoutes>;

/// "deadlock_free", "deadlock_free_connections" or "deadlock_free_level0"; for `Hosts`, "deadlock_free_hosts"
/// and so on.
std::string figure_name(LevelUse use, SafeRoutes routes = SafeRoutes::All);

/// Under what traffic it holds, to follow the word "deadlock-free": "only with path records", for example.
/// It is "yes" only if all routes are safe under any traffic, and "NO" if none are under any.
std::string to_string(const DeadlockFreedom& freedom);

/// For a result that does not tell host routes from the others.
DeadlockFreedom all_or_none(const ByLevelUse<bool>& safe);

}  // namespace weft
