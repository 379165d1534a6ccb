// Decides when programs may answer from the shared snapshot, and keeps it equal to the subnet.
#pragma once

#include "sim/ib/emulator.hpp"
#include "wire/ib/snapshot.hpp"

namespace weft::ib {

/// The snapshot is published only while nothing is due in the emulator and no fault awaits packets. From then
/// on only a program can change the subnet, so whoever passes on its frames must call `withdraw` or `note`.
class SnapshotKeeper {
 public:
  explicit SnapshotKeeper(Emulator& emulator);
  SnapshotKeeper(const SnapshotKeeper&) = delete;
  SnapshotKeeper& operator=(const SnapshotKeeper&) = delete;
  ~SnapshotKeeper() { withdraw(); }

  /// For programs to map; negative if there is none.
  int descriptor() const { return snapshot_.descriptor(); }

  /// Call it before anything that may change the subnet.
  void withdraw();
  /// Call it before the emulator gets a program's packet.
  void note(ConstBytes mad);
  /// Publishes the snapshot if that is safe, and a scan seems to be under way.
  void refresh();

 private:
  void copy_subnet();
  void count_answered_packets();

  Emulator& emulator_;
  Snapshot snapshot_;
  std::size_t gets_since_change_ = 0;
};

}  // namespace weft::ib
