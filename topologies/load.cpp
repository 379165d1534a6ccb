#include "topologies/load.hpp"

#include <algorithm>

#include <unistd.h>

#include "support/registry.hpp"
#include "topologies/ethernet_management.hpp"
#include "topologies/format.hpp"
#include "topologies/generator.hpp"

namespace weft {
namespace {

constexpr std::string_view common_keys = "rate lmc";
constexpr std::string_view file_keys = "partial";

std::string path_in(const std::string& folder, const std::string& path) {
  return folder.empty() || path.starts_with('/') ? path : folder + '/' + path;
}

bool exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

const Generator* find_generator(std::string_view name) {
  const auto all = generators();
  const auto found = std::ranges::find(all, name, &Generator::name);
  return found == all.end() ? nullptr : &*found;
}

/// A path may hold colons itself, so the settings follow the longest prefix that is a file.
FabricSpec parse_file_spec(const std::string& text, const std::string& folder) {
  for (std::size_t end = text.size(); end != 0 && end != std::string::npos; end = text.rfind(':', end - 1)) {
    const std::string path = path_in(folder, text.substr(0, end));
    if (exists(path)) return {path, text.substr(std::min(end + 1, text.size()))};
  }
  const std::string name = text.find('=') == std::string::npos ? text : text.substr(0, text.find(':'));
  throw InputError(fmt::format("'{}' is neither a file nor one of the generators {}", name,
                               registered_names(generators())));
}

void set_rate(FabricDraft& draft, const FabricSpec& spec) {
  const auto text = spec.text("rate");
  if (!text) return;
  const auto rate = parse_link_rate(parse_link_speed(*text) ? "4x" + *text : *text);
  if (!rate || data_rate_gbps(*rate) == 0)
    spec.refuse("rate", "a speed from SDR to XDR, or a width and a speed such as 2xHDR");
  for (Cable& cable : draft.cables) cable.rate = *rate;
}

/// Switches keep their LMC, as under OpenSM. Every LID is then assigned afresh.
void set_lmc(FabricDraft& draft, const FabricSpec& spec) {
  if (!spec.text("lmc")) return;
  const unsigned lmc = spec.count("lmc", 0, 0, max_lmc);
  std::size_t lids = 0;
  for (const PortRef port : addressed_ports(draft)) {
    Node& node = draft.nodes[port.node];
    if (!node.is_switch()) node.ports[port.port].lmc = lmc;
    node.ports[port.port].lid = no_lid;
    lids += node.ports[port.port].lid_count();
  }
  if (lids > max_unicast_lid) {
    spec.fail(
        fmt::format("with lmc={} the fabric needs {} LIDs; the limit is {}", lmc, lids, max_unicast_lid));
  }
}

Fabric complete(FabricDraft draft, const FabricSpec& spec) {
  set_rate(draft, spec);
  set_lmc(draft, spec);
  assign_missing_lids(draft);
  if (draft.ethernet.empty()) draft.ethernet = generate_management_network(draft);
  return Fabric(std::move(draft));
}

}  // namespace

Fabric load_fabric(const std::string& file_or_spec, const std::string& folder) {
  const std::string head = file_or_spec.substr(0, file_or_spec.find(':'));
  if (const Generator* generator = find_generator(head)) {
    const FabricSpec spec(head, file_or_spec.substr(std::min(head.size() + 1, file_or_spec.size())));
    spec.allow_only(fmt::format("{} {}", generator->keys, common_keys));
    FabricDraft draft = generator->generate(spec);
    draft.name = file_or_spec;
    return complete(std::move(draft), spec);
  }
  const FabricSpec spec = parse_file_spec(file_or_spec, folder);
  spec.allow_only(fmt::format("{} {}", file_keys, common_keys));
  return complete(read_fabric(read_text_file(spec.name()), {.partial = spec.flag("partial")}), spec);
}

}  // namespace weft
