#pragma once

#include <functional>

#include "discovery/ib/requester.hpp"
#include "wire/ib/records.hpp"

namespace weft::ib {

/// Asks the subnet administrator for tables.
class AdministratorClient {
 public:
  using RecordHandler = std::function<void(ConstBytes record)>;

  /// Asks the local port where the administrator is. Throws JobFailure if the port knows of none.
  explicit AdministratorClient(Requester& requester);

  Lid own_lid() const { return own_lid_; }

  /// Queues a request for the records that have the `components` of `wanted`. The requester's `finish` then
  /// throws JobFailure if no table comes, or if its records are shorter than `least_bytes`.
  void list(RecordType type, std::size_t least_bytes, RecordHandler take, std::uint64_t components = 0,
            ConstBytes wanted = {});

 private:
  Requester& requester_;
  Lid own_lid_ = no_lid;
  Lid administrator_ = no_lid;
  std::uint8_t level_ = 0;  // another SL may be dropped on the way there, or close a credit loop
};

}  // namespace weft::ib
