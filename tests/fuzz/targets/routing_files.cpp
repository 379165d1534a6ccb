// Files about the small fabric's routing, split by form feeds. The first line of each says what it is. The
// verifier then judges the whole.
#include "routing/engine.hpp"
#include "routing/formats/certificate.hpp"
#include "routing/formats/guid_list.hpp"
#include "routing/formats/lane_files.hpp"
#include "routing/formats/multicast_dump.hpp"
#include "routing/formats/qos_options.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/small_fabric.hpp"

namespace weft::fuzz {

void fuzz_routing_files(std::string_view bytes) {
  const Fabric& fabric = small_fabric();
  static const Routing shortest = route(fabric, find_engine("minhop"));
  Routing routing = shortest;
  dumps::LidTranslation lids;
  VerifyOptions options{.bisections = 1};
  while (!bytes.empty()) {
    std::string_view text = take_until(bytes, '\f');
    const std::string_view kind = take_until(text, '\n');
    const MemoryFile file(text);
    if (kind == "levels") {
      routing.levels = dumps::read_path_levels(file.path(), fabric, lids);
    } else if (kind == "lanes") {
      routing.lanes = dumps::read_lane_map(file.path(), fabric);
    } else if (kind == "multicast") {
      dumps::MulticastReader reader(fabric);
      reader.read_file(file.path());
      routing.multicast = reader.groups();
    } else if (kind == "qos") {
      const dumps::QosOptions qos = dumps::read_qos_options(text_file(text));
      routing.lanes = dumps::lane_map(fabric, qos);
      dumps::starved_lanes(fabric, qos, routing.lanes, levels_in_use(fabric, routing.levels));
    } else if (kind == "guids") {
      const std::vector<Guid> guids = dumps::read_guid_list(
          file.path(), fabric, text.size() % 3 == 0 ? dumps::Listed::Switches : dumps::Listed::Hosts);
      routing = route(
          fabric, engines()[text.size() % engines().size()],
          text.size() % 3 == 0 ? EngineOptions{.root_switches = guids} : EngineOptions{.io_nodes = guids});
    } else if (kind == "certificate") {
      options.certificate = dumps::read_certificate(file.path(), fabric);
    } else {
      dumps::ReadTables read = kind == "far" ? dumps::read_tables({}, fabric, {}, file.path())
                                             : dumps::read_tables({file.path()}, fabric);
      routing.groups = std::move(read.groups);
      routing.forwarding = read.forwarding;
      routing.tables = std::move(read.tables);
      routing.multicast = std::move(read.multicast);
      lids = std::move(read.lids);
    }
  }
  const Verdict verdict = verify(fabric, routing, options);
  require(verdict.unreachable <= verdict.host_pairs, "no more pairs are unreachable than exist");
  require(verdict.safe.connections <= verdict.safe.own, "connections add dependencies, and remove none");
}

}  // namespace weft::fuzz
