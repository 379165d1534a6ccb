// libibumad's calls that read and write the header of a packet buffer.

#include <cstdio>

#include <infiniband/umad.h>

namespace {

ib_user_mad_t& header_of(void* umad) { return *static_cast<ib_user_mad_t*>(umad); }

}  // namespace

extern "C" {

std::size_t umad_size() { return sizeof(ib_user_mad_t); }
void* umad_get_mad(void* umad) { return header_of(umad).data; }
int umad_status(void* umad) { return static_cast<int>(header_of(umad).status); }
ib_mad_addr_t* umad_get_mad_addr(void* umad) { return &header_of(umad).addr; }
int umad_get_pkey(void* umad) { return header_of(umad).addr.pkey_index; }

int umad_set_pkey(void* umad, int pkey_index) {
  header_of(umad).addr.pkey_index = pkey_index;
  return 0;
}

int umad_set_addr_net(void* umad, __be16 dlid, __be32 dqp, int sl, __be32 qkey) {
  ib_mad_addr_t& address = header_of(umad).addr;
  address.lid = dlid;
  address.qpn = dqp;
  address.sl = sl;
  address.qkey = qkey;
  return 0;
}

int umad_set_addr(void* umad, int dlid, int dqp, int sl, int qkey) {
  return umad_set_addr_net(umad, htobe16(dlid), htobe32(dqp), sl, htobe32(qkey));
}

// The emulator has one subnet and delivers by LID, so a global route is only noted.
int umad_set_grh(void* umad, void* mad_addr) {
  header_of(umad).addr.grh_present = mad_addr != nullptr ? 1 : 0;
  return 0;
}

int umad_debug(int level) {
  static int current = 0;
  if (level >= 0) current = level;
  return current;
}

void umad_addr_dump(ib_mad_addr_t* addr) {
  std::fprintf(stderr, "address: LID %u, queue pair %u, Q_Key 0x%x, SL %u\n", be16toh(addr->lid),
               be32toh(addr->qpn), be32toh(addr->qkey), addr->sl);
}

void umad_dump(void* umad) {
  ib_user_mad_t& header = header_of(umad);
  std::fprintf(stderr, "packet: agent %u, status 0x%x, time-out %u ms\n", header.agent_id, header.status,
               header.timeout_ms);
  umad_addr_dump(&header.addr);
}

}  // extern "C"
