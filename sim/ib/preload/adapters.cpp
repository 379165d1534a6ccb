// libibumad's calls that describe adapters and their ports.

#include <cstring>

#include <infiniband/umad.h>

#include "sim/ib/preload/client.hpp"
#include "wire/ib/attributes.hpp"

using namespace weft;
using namespace weft::ib;
using namespace weft::ib::preload;

namespace {

int describe(const char* name, AdapterDescription& adapter) {
  if (!is_our_adapter(name)) return finish(-ENODEV);
  Answer answer;
  const int result = call_once(socket_path(), {.kind = FrameKind::Describe}, attachment(), answer);
  if (result < 0 || answer.body.size() != sizeof adapter) return finish(-ENODEV, answer);
  std::memcpy(&adapter, answer.body.data(), sizeof adapter);
  return 0;
}

/// A switch shows only port 0. Any other node shows its ports from 1 on.
IdRange<int> ports_of(const AdapterDescription& adapter) {
  if (get<NodeType>(adapter.node_info, node_info::type) == NodeType::Switch) return {0, 1};
  return {1, std::min<std::size_t>(get(adapter.node_info, node_info::port_count) + 1, adapter.ports.size())};
}

int last_port(const AdapterDescription& adapter) { return ports_of(adapter)[ports_of(adapter).size() - 1]; }

/// Returns the port that `number` stands for.
int describe_port(const char* name, int number, AdapterDescription& adapter) {
  if (const int result = describe(name, adapter); result < 0) return result;
  if (number == UMAD_ANY_PORT) number = get<int>(adapter.node_info, node_info::local_port);
  return number < 0 || number > last_port(adapter) ? finish(-EIO) : number;
}

template <std::size_t Size>
void set_text(char (&field)[Size], const char* text) {
  std::snprintf(field, Size, "%s", text);
}

void fill(umad_port_t& port, const AdapterDescription& adapter, int number) {
  const PortDescription& from = adapter.ports[number];
  port = {.portnum = number,
          .base_lid = get<unsigned>(from.info, port_info::lid),
          .lmc = get<unsigned>(from.info, port_info::lmc),
          .sm_lid = get<unsigned>(from.info, port_info::sm_lid),
          .sm_sl = get<unsigned>(from.info, port_info::sm_level),
          .state = get<unsigned>(from.info, port_info::state),
          .phys_state = get<unsigned>(from.info, port_info::physical_state),
          .rate = static_cast<unsigned>(from.gigabits),
          .capmask = htobe32(get<std::uint32_t>(from.info, port_info::capabilities)),
          .gid_prefix = htobe64(get(from.info, port_info::subnet_prefix)),
          .port_guid = htobe64(raw(from.guid)),
          .pkeys_size = static_cast<unsigned>(from.p_keys.size()),
          .pkeys = new std::uint16_t[from.p_keys.size()]};
  std::ranges::copy(from.p_keys, port.pkeys);
  set_text(port.ca_name, adapter_name);
  set_text(port.link_layer, "InfiniBand");
}

/// `struct umad_ca_pair` of newer libibumads. Their two calls that use it are named below by symbol, so that
/// any header will do.
struct AdapterPair {
  char management_name[UMAD_CA_NAME_LEN];
  std::uint32_t management_port;
  char general_name[UMAD_CA_NAME_LEN];
  std::uint32_t general_port;
};

}  // namespace

extern "C" {

int umad_init() { return 0; }
int umad_done() { return 0; }

int umad_get_cas_names(char cas[][UMAD_CA_NAME_LEN], int max) {
  if (AdapterDescription adapter; max < 1 || describe(nullptr, adapter) < 0) return 0;
  set_text(cas[0], adapter_name);
  return 1;
}

umad_device_node* umad_get_ca_device_list() {
  if (AdapterDescription adapter; describe(nullptr, adapter) < 0) return nullptr;
  return new umad_device_node{nullptr, adapter_name};
}

// The list has one entry, so it is sorted already.
int umad_sort_ca_device_list(umad_device_node** /*head*/, std::size_t /*size*/) { return 0; }
void umad_free_ca_device_list(umad_device_node* head) { delete head; }

int umad_get_ca(const char* ca_name, umad_ca_t* ca) {
  AdapterDescription adapter;
  if (const int result = describe(ca_name, adapter); result < 0) return result;
  *ca = {.node_type = get<unsigned>(adapter.node_info, node_info::type),
         .numports = last_port(adapter),
         .node_guid = htobe64(get(adapter.node_info, node_info::guid)),
         .system_guid = htobe64(get(adapter.node_info, node_info::system_guid))};
  set_text(ca->ca_name, adapter_name);
  set_text(ca->fw_ver, "1.0.0");
  set_text(ca->hw_ver, "0");
  std::snprintf(ca->ca_type, sizeof ca->ca_type, "MT%u",
                get<unsigned>(adapter.node_info, node_info::device_id));
  for (const int number : ports_of(adapter)) fill(*(ca->ports[number] = new umad_port_t), adapter, number);
  return 0;
}

int umad_release_ca(umad_ca_t* ca) {
  if (ca == nullptr) return finish(-ENODEV);
  for (umad_port_t*& port : ca->ports) {
    umad_release_port(port);
    delete port;
    port = nullptr;
  }
  return 0;
}

int umad_get_ca_portguids(const char* ca_name, __be64* portguids, int max) {
  AdapterDescription adapter;
  if (const int result = describe(ca_name, adapter); result < 0) return result;
  if (portguids == nullptr) return 0;
  if (last_port(adapter) >= max) return finish(-ENOMEM);
  portguids[0] = 0;
  for (const int number : ports_of(adapter)) portguids[number] = htobe64(raw(adapter.ports[number].guid));
  return last_port(adapter) + 1;
}

int umad_get_port(const char* ca_name, int portnum, umad_port_t* port) {
  AdapterDescription adapter;
  const int number = describe_port(ca_name, portnum, adapter);
  if (number >= 0) fill(*port, adapter, number);
  return std::min(number, 0);
}

int umad_release_port(umad_port_t* port) {
  if (port == nullptr) return -ENODEV;
  delete[] port->pkeys;
  port->pkeys = nullptr;
  port->pkeys_size = 0;
  return 0;
}

// A subnet manager holds this file open to raise IsSM. The emulator goes by what it registers for instead.
int umad_get_issm_path(const char* ca_name, int portnum, char path[], int max) {
  AdapterDescription adapter;
  if (const int result = describe_port(ca_name, portnum, adapter); result < 0) return result;
  std::snprintf(path, std::max(max, 0), "/dev/null");
  return 0;
}

int weft_pair_by_name(const char* name, std::uint8_t portnum, AdapterPair* pair,
                      unsigned) asm("umad_get_smi_gsi_pair_by_ca_name");
int weft_pair_by_name(const char* name, std::uint8_t portnum, AdapterPair* pair,
                      unsigned /*needs_management*/) {
  AdapterDescription adapter;
  const int number = describe_port(name, portnum, adapter);
  if (number < 0 || pair == nullptr) return finish(-ENODEV);
  set_text(pair->management_name, adapter_name);
  set_text(pair->general_name, adapter_name);
  pair->management_port = pair->general_port = number;
  return 0;
}

int weft_pairs(AdapterPair* pairs, std::size_t max) asm("umad_get_smi_gsi_pairs");
int weft_pairs(AdapterPair* pairs, std::size_t max) {
  return max > 0 && weft_pair_by_name(nullptr, 0, pairs, 0) == 0 ? 1 : 0;
}

}  // extern "C"
