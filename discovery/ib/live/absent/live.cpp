// Takes the place of the files in the folder above when the libraries are not there.

#include "discovery/ib/live.hpp"

#include "support/error.hpp"

namespace weft::ib {

constexpr const char* not_built =
    "this build cannot reach a real fabric: build with libibnetdisc-dev and -DWEFT_LIVE=ON";

Discovery discover_by_ibnetdisc(const LivePort& /*port*/, const RequestOptions& /*options*/) {
  throw InputError(not_built);
}
std::unique_ptr<Transport> open_live_transport(const LivePort& /*port*/) { throw InputError(not_built); }

}  // namespace weft::ib
