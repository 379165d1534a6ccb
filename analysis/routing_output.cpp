#include "analysis/routing_output.hpp"

#include "routing/formats/certificate.hpp"
#include "routing/formats/routing_folder.hpp"
#include "support/log.hpp"
#include "support/output_folder.hpp"

namespace weft::analysis {

void write_certificate(const Fabric& fabric, const std::string& path, CheckedRouting& checked) {
  if (path.empty()) return;
  if (!checked.verdict.deadlock_free()) return warn(path + " is not written: the routing can deadlock");
  if (checked.unknown_levels.all > 0) return warn(path + " is not written: some routes have an unknown SL");
  write_file(path, dumps::write_certificate(fabric, checked.verdict.channel_order));
  checked.written.push_back(path);
}

void write_routing(const Fabric& fabric, const SourcedRouting& routing, const std::string& folder,
                   const std::string& certificate, CheckedRouting& checked) {
  if (checked.broke_promise()) return;
  if (!folder.empty()) make_folder(folder);  // the certificate may go there
  write_certificate(fabric, certificate, checked);
  if (folder.empty()) return;
  announce(fabric, "writing " + folder);
  dumps::write_routing_folder(folder, fabric, routing.routing, {},
                              routing.change ? &routing.change->order : nullptr, routing.displaced);
  checked.written.push_back(folder);
  if (!routing.routing.groups.empty())
    progress("note: OpenSM loads the static ports alone; ibdiagnet2.far records the groups for analysis");
  progress(
      checked.verdict.lanes > 1
          ? "note: `opensm -R file` cannot set SL-to-VL tables, so the verdict holds only with the OpenSM "
            "plug-in"
          : "note: `opensm -R file` loads no multicast trees, and OpenSM's own can close a credit loop; the "
            "OpenSM plug-in loads the trees too");
}

}  // namespace weft::analysis
