#include "analysis/request_fields.hpp"
#include "analysis/routing_output.hpp"
#include "cli/command.hpp"
#include "report/text/verdict.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_check(const Command& weft) {
  struct Arguments {
    std::string fabric;
    analysis::CheckRequest request;
    std::string certificate;
  };
  const auto given = std::make_shared<Arguments>();
  const Command command = weft.subcommand("check", "Verify anyone's forwarding tables");
  const Fields fields = Fields{fabric_argument(given->fabric)} + fields_of(given->request) +
                        analysis::seed_field(given->request.judging.seed) +
                        analysis::certificate_field(given->certificate);
  command.examples(
      "  weft check /var/log/opensm-subnet.lst --tables /var/log/opensm-lfts.dump --mcfdbs "
      "/var/log/opensm.mcfdbs\n"
      "  weft check site.txt --tables ibroute-dumps --hosts-only\n"
      "  weft check site.txt --tables new-tables --from old-tables\n"
      "  weft check site.txt --tables ibdiagnet2.fdbs --psl ibdiagnet2.psl --sl2vl ibdiagnet2.slvl");
  command.on_run(fields, [given](const Console& console) {
    const Fabric fabric = load_infiniband(given->fabric);
    const analysis::CheckRequest& request = given->request;
    const auto certificate = analysis::read_certificate(fabric, request.certificate);
    const analysis::SourcedRouting routing = read_or_route(fabric, request.source);
    analysis::announce(fabric, "verifying");
    analysis::CheckedRouting checked = judge(fabric, routing, request.judging, certificate, request.scope);
    write_certificate(fabric, given->certificate, checked);
    console.show(render_check(fabric, checked, request.scope));
    return status_if(checked.passed(request.scope));
  });
}

}  // namespace weft::cli
