#include <cstdlib>

#include "cli/command.hpp"
#include "report/text/served_machine.hpp"
#include "sim/ib/faults.hpp"
#include "sim/ib/remote.hpp"
#include "support/registry.hpp"
#include "wire/ib/socket_protocol.hpp"

namespace weft::cli {

void declare_fault(const Command& weft) {
  const auto fault = std::make_shared<std::string>();
  const auto socket = std::make_shared<std::string>();
  const Command command =
      weft.subcommand("fault", "Send an InfiniBand fault to a running `weft serve` or `weft exec`");
  const Fields fields{
      {"FAULT",
       fault.get(),
       "KIND[:key=value,...], where KIND is one of " + registered_names(ib::fault_kinds()),
       {.required = true}},
      {"socket", socket.get(), "The server's socket; under `weft exec`, that one by default", {"PATH"}}};
  command.examples(
      "  weft fault --socket ib.sock down:port=leaf1/5\n"
      "  weft fault --socket ib.sock loss:rate=0.05\n"
      "  weft fault --socket ib.sock repair");
  command.on_show(fields, [fault, socket] {
    const char* path = socket->empty() ? std::getenv(ib::socket_variable) : socket->c_str();
    if (path == nullptr) throw InputError("give the server's --socket");
    return render_faults(ib::send_fault(path, *fault));
  });
}

}  // namespace weft::cli
