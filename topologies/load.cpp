#include "topologies/load.hpp"

#include <algorithm>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <unistd.h>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/registry.hpp"
#include "topologies/capture_folder.hpp"
#include "topologies/ethernet/management.hpp"
#include "topologies/failures.hpp"
#include "topologies/format.hpp"
#include "topologies/formats/node_name_map.hpp"
#include "topologies/generator.hpp"
#include "topologies/named_failures.hpp"

namespace weft {
namespace {

constexpr std::string_view common_keys =
    "rate lmc fail fail_file fail_links fail_switches fail_seed keep_connected seed";
constexpr std::string_view file_keys = "names partial hosts";

std::string path_in(const std::string& folder, const std::string& path) {
  return folder.empty() || path.starts_with('/') ? path : folder + '/' + path;
}

bool exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

const generators::Generator* find_generator(std::string_view name) {
  const auto all = generators::generators();
  const auto found = std::ranges::find(all, name, &generators::Generator::name);
  return found == all.end() ? nullptr : &*found;
}

/// A path may hold colons itself, so the settings follow the longest prefix that is a file.
Spec parse_file_spec(const std::string& text, const std::string& folder) {
  for (std::size_t end = text.size(); end != 0 && end != std::string::npos; end = text.rfind(':', end - 1)) {
    const std::string path = path_in(folder, text.substr(0, end));
    if (exists(path)) return {path, text.substr(std::min(end + 1, text.size()))};
  }
  const std::string name = text.find('=') == std::string::npos ? text : text.substr(0, text.find(':'));
  if (const std::size_t comma = text.find(',');
      comma != std::string::npos && exists(path_in(folder, text.substr(0, comma))))
    throw InputError(fmt::format("'{}': a colon, not a comma, comes between a file and its keys", text));
  throw InputError(fmt::format("'{}' is neither a file nor one of the generators {}", name,
                               registered_names(generators::generators())));
}

void set_rate(FabricDraft& draft, const Spec& spec) {
  const auto text = spec.text("rate");
  if (!text) return;
  const auto rate = parse_link_rate(parse_link_speed(*text) ? "4x" + *text : *text);
  if (!rate || data_rate_gbps(*rate) == 0)
    spec.refuse("rate", "a speed from SDR to XDR, or a width and a speed such as 2xHDR");
  for (Cable& cable : draft.cables) cable.rate = *rate;
}

/// Switches keep their LMC, as under OpenSM. LIDs stay if they all leave room, else all are assigned afresh.
void set_lmc(FabricDraft& draft, const Spec& spec) {
  if (!spec.text("lmc")) return;
  const unsigned lmc = spec.count("lmc", 0, 0, max_lmc);
  std::vector<PortAddress*> addresses;
  std::size_t lids = 0;
  for (const PortRef port : addressed_ports(draft)) {
    Node& node = draft.nodes[port.node];
    if (!node.is_switch()) node.ports[port.port].lmc = lmc;
    lids += addresses.emplace_back(&node.ports[port.port])->lid_count();
  }
  if (lids > max_unicast_lid) {
    spec.fail(
        fmt::format("with lmc={} the fabric needs {} LIDs; the limit is {}", lmc, lids, max_unicast_lid));
  }
  std::ranges::sort(addresses, {}, &PortAddress::lid);
  unsigned next_free = 1;
  bool fits = true;
  for (const PortAddress* address : addresses) {
    fits = fits && raw(address->lid) >= next_free && raw(address->lid) % address->lid_count() == 0;
    next_free = raw(address->lid) + address->lid_count();
  }
  if (fits) return;
  if (addresses.back()->lid != no_lid)
    warn(fmt::format("{}: its LIDs leave no room for lmc={}; assigned all afresh", spec.name(), lmc));
  for (PortAddress* address : addresses) address->lid = no_lid;
  if (draft.family.empty()) assign_stand_in_lids(draft);
}

Fabric with_named_failures(const Fabric& fabric, const Spec& spec, const std::string& folder) {
  const auto given = spec.text("fail"), file = spec.text("fail_file");
  if (!given && !file) return fabric;
  NamedFailures failures(fabric);
  std::vector<std::string> names;
  if (given) boost::split(names, *given, boost::is_any_of("+"));
  for (const std::string& name : names) {
    if (name.empty()) spec.refuse("fail", "names joined by '+', such as leaf1/19+spine2");
    try {
      failures.add(name);
    } catch (const InputError& error) {
      spec.fail(fmt::format("fail: {}", error.what()));
    }
  }
  if (file && file->empty()) spec.refuse("fail_file", "a path");
  if (file) failures.add_list(read_text_file(path_in(folder, *file)));
  return failures.remainder();
}

void refuse_infiniband_keys(const Spec& spec) {
  for (const char* key : {"rate", "lmc", "fail", "fail_file", "fail_links", "fail_switches", "names"}) {
    if (spec.text(key))
      spec.fail(fmt::format("{} applies to InfiniBand, and this fabric has only Ethernet", key));
  }
}

Fabric complete(FabricDraft draft, const Spec& spec, const std::string& folder) {
  if (draft.nodes.empty()) refuse_infiniband_keys(spec);
  set_rate(draft, spec);
  set_lmc(draft, spec);
  assign_missing_lids(draft);
  if (draft.ethernet.empty()) draft.ethernet = eth::generate_management_network(draft);
  const Fabric rest = with_named_failures(Fabric(std::move(draft)), spec, folder);
  return with_failures(rest, {.links = spec.part_of("fail_links", rest.graph().channels().size() / 2),
                              .switches = spec.part_of("fail_switches", rest.graph().switch_count()),
                              .seed = spec.seed("fail_seed", spec.seed("seed", 1)),
                              .keep_connected = spec.flag("keep_connected")});
}

}  // namespace

std::optional<std::string> fabric_path(const std::string& file_or_spec) {
  if (find_generator(file_or_spec.substr(0, file_or_spec.find(':')))) return std::nullopt;
  return parse_file_spec(file_or_spec, "").name();
}

void require_infiniband(const Fabric& fabric) {
  if (fabric.nodes().empty())
    throw InputError(fabric.name(), "this needs InfiniBand, and the fabric has only Ethernet");
}

Fabric load_infiniband(const std::string& file_or_spec) {
  Fabric fabric = load_fabric(file_or_spec);
  require_infiniband(fabric);
  return fabric;
}

static Fabric load_with(const std::string& file_or_spec, const std::string& folder,
                        formats::ReadOptions options) {
  if (const generators::Generator* generator =
          find_generator(file_or_spec.substr(0, file_or_spec.find(':')))) {
    const Spec spec(file_or_spec);
    spec.allow_only(fmt::format("{} {}", generator->keys, common_keys));
    FabricDraft draft = generator->generate(spec);
    draft.name = file_or_spec;
    return complete(std::move(draft), spec, folder);
  }
  const Spec spec = parse_file_spec(file_or_spec, folder);
  spec.allow_only(fmt::format("{} {}", file_keys, common_keys));
  options.partial = spec.flag("partial");
  if (spec.text("hosts")) options.hosts = spec.count("hosts", 0, 0, max_ports);
  FabricDraft draft = formats::read_fabric(read_text_file(capture_in(spec.name())), options);
  if (!spec.settings().empty()) draft.name += ':' + spec.settings();
  if (const auto names = spec.text("names"))
    formats::apply_node_name_map(read_text_file(path_in(folder, *names)), draft);
  return complete(std::move(draft), spec, folder);
}

Fabric load_fabric(const std::string& file_or_spec, const std::string& folder) {
  return load_with(file_or_spec, folder, {});
}

Fabric load_infiniband_as_written(const std::string& file_or_spec) {
  Fabric fabric = load_with(file_or_spec, "", {.keep_unknown_rates = true});
  require_infiniband(fabric);
  return fabric;
}

}  // namespace weft
