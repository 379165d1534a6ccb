#include "analysis/routing_output.hpp"

#include "routing/formats/certificate.hpp"
#include "routing/formats/routing_folder.hpp"
#include "support/log.hpp"
#include "support/output_fields.hpp"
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

Field certificate_field(std::string& path) {
  return file_output("write_certificate", path, "Write a proof of deadlock freedom, for check --certificate");
}

Fields fields_of(RoutingOutputs& outputs) {
  return {folder_output("out", outputs.folder, "Write the tables there, in OpenSM's formats",
                        {dumps::file_names::all.begin(), dumps::file_names::all.end()}),
          certificate_field(outputs.certificate),
          {"accept_unsafe", &outputs.accept_unsafe,
           "Write the tables even if a loop can form while they change"}};
}

bool write_if_safe(const Fabric& fabric, const SourcedRouting& routing, const RoutingOutputs& outputs,
                   CheckedRouting& checked) {
  if (checked.has_unsafe_change() && !outputs.accept_unsafe) return false;
  write_routing(fabric, routing, outputs.folder, outputs.certificate, checked);
  return true;
}

}  // namespace weft::analysis
