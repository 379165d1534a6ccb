// Calls to an emulator that another process serves.
#pragma once

#include <string>
#include <vector>

namespace weft::ib {

/// Injects a fault into the emulator behind a socket, and returns what it affects. Throws InputError.
std::vector<std::string> send_fault(const std::string& socket_path, const std::string& fault);

/// Throws InputError unless an emulator answers on the socket and has the node; see `locate_end_port`.
void check_attachment(const std::string& socket_path, const std::string& node);

}  // namespace weft::ib
