// A certificate of deadlock freedom: the channels of each lane, in an order that every route follows.
//
//   weft-certificate 1
//   lane 0
//   0x0002c90200000010 7      the switch and port that the channel leaves
//   end 1                     the number of channel rows
#pragma once

#include <string>

#include "routing/verify/verify.hpp"

namespace weft::dumps {

std::string write_certificate(const Fabric& fabric, const ChannelOrder& order);

/// Checks the form alone; `verify` decides whether the order holds. Throws InputError for a channel that
/// the fabric lacks or that the file has twice.
ChannelOrder read_certificate(const std::string& path, const Fabric& fabric);

}  // namespace weft::dumps
