// What a fabric answers to InfiniBand discovery: attributes in the sweep, the administrator's records, and
// the tables and path records of the routing reader, carried on into the saved files and the
// report. The input is a byte of options, a line with a fault or none, and then ways to damage the emulator's
// replies.
#include "discovery/ib/routing_reader.hpp"
#include "report/text/ib_discovery.hpp"
#include "sim/ib/local_transport.hpp"
#include "support/error.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/targets/packets.hpp"
#include "topologies/format.hpp"

namespace weft::fuzz {
namespace {

struct Damage {
  unsigned kind;
  unsigned which;  // a reply's number, or else an attribute, so that a node can keep to its lie
  unsigned hops;
  unsigned offset;
  unsigned value;

  bool strikes(const ib::Reply& reply, unsigned number) const {
    if (kind % 4 == 0) return number == which;
    return (ib::get(reply.bytes, ib::header::attribute) & 0xFF) == which &&
           (kind % 4 == 1 || ib::get(reply.bytes, ib::smp::hop_count) == hops % 4) &&
           (kind % 4 != 3 || (ib::get(reply.bytes, ib::header::modifier) & 0xFF) == hops / 4 % 8);
  }

  /// The header stays, with the number by which the operating system matches a reply to its request.
  void apply(ib::Reply& reply) const {
    const std::size_t at = offset % reply.bytes.size();
    if (kind / 4 % 8 == 7) {
      reply.timed_out = true;
    } else if (kind / 4 % 8 == 6) {
      reply.bytes.resize(std::max(at, ib::mad_header_bytes));
    } else if (at < ib::header::request_number.first_byte() || at >= ib::header::request_number.end_byte()) {
      reply.bytes[at] = value;
    }
  }
};

class DamagingTransport : public ib::LocalTransport {
 public:
  DamagingTransport(ib::Emulator& emulator, PortRef port, std::string_view bytes)
      : LocalTransport(emulator, port) {
    while (!bytes.empty() && damages_.size() < 32) {
      damages_.push_back({take_number(bytes), take_number(bytes), take_number(bytes), take_number(bytes, 2),
                          take_number(bytes)});
    }
  }

  ib::Reply receive() override {
    ib::Reply reply = LocalTransport::receive();
    for (const Damage& damage : damages_) {
      if (damage.strikes(reply, replies_)) damage.apply(reply);
    }
    ++replies_;
    return reply;
  }

 private:
  std::vector<Damage> damages_;
  unsigned replies_ = 0;
};

}  // namespace

void fuzz_ib_responses(std::string_view bytes) {
  static const Fabric fabric = triangle_fabric();
  const unsigned options = take_number(bytes);
  ib::Emulator emulator(fabric, {.attach = std::array{"near", "b", "far", "c"}[options % 4],
                                 .no_manager = options / 4 % 4 == 3,
                                 .engine = "minhop"});
  // A link that flaps by the clock would spend the run on the simulated waits for time-outs.
  const std::string fault(take_until(bytes, '\n'));
  if (!fault.empty() && !(fault.find("ms") != std::string::npos && fault.find("late") != 0))
    emulator.inject(fault);
  DamagingTransport transport(emulator, emulator.default_port(), bytes);
  const ib::RequestOptions requests{.in_flight = (options & 16) != 0 ? 1U : 32U, .retries = 1};
  try {
    ib::DiscoveryRun run{(options & 32) != 0 ? ib::discover_by_administrator(transport, requests)
                                             : ib::discover_by_sweep(transport, requests)};
    if ((options & 64) != 0) run.in_force = ib::read_routing(transport, run.found, requests);
    render(run);
    for (const char* format : {"json", "ibnetdiscover"}) {
      const Fabric saved(formats::read_fabric(text_file(formats::write_fabric(run.found.fabric, format))));
      require(saved.nodes().size() == run.found.fabric.nodes().size() &&
                  saved.cables().size() == run.found.fabric.cables().size(),
              "what was found can be saved and read again");
    }
  } catch (const InputError& error) {
    require(false, std::string("no reply is taken for bad input: ") + error.what());
  }
}

}  // namespace weft::fuzz
