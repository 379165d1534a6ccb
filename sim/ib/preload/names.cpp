// libibumad's calls that name classes, methods, attributes and statuses.

#include <cstdint>
#include <span>

#include <endian.h>
#include <infiniband/umad_str.h>
#include <infiniband/umad_types.h>

namespace {

struct Name {
  unsigned code;
  const char* text;
};

const char* name_in(std::span<const Name> names, unsigned code, const char* otherwise = "<unknown>") {
  for (const Name& name : names) {
    if (name.code == code) return name.text;
  }
  return otherwise;
}

// clang-format off
constexpr Name classes[]{
    {0x01, "Subn"}, {0x81, "Subn"}, {0x03, "SubnAdm"}, {0x04, "Perf"}, {0x05, "BM"}, {0x06, "DevMgt"},
    {0x07, "ComMgt"}, {0x08, "SNMP"}, {0x10, "DevAdm"}, {0x11, "BootMgt"}, {0x12, "BIS"},
    {0x21, "CongestionManagment"}};  // as libibumad spells it

constexpr Name common_methods[]{
    {0x01, "Get"}, {0x02, "Set"}, {0x81, "GetResp"}, {0x03, "Send"}, {0x05, "Trap"}, {0x06, "Report"},
    {0x86, "ReportResp"}, {0x07, "TrapRepress"}};

constexpr Name administration_methods[]{
    {0x12, "GetTable"}, {0x92, "GetTableResp"}, {0x13, "GetTraceTable"}, {0x14, "GetMulti"},
    {0x94, "GetMultiResp"}, {0x15, "Delete"}, {0x95, "DeleteResp"}};

constexpr Name common_attributes[]{{1, "Class Port Info"}, {2, "Notice"}, {3, "Inform Info"}};

constexpr Name subnet_attributes[]{
    {0x10, "NodeDescription"}, {0x11, "NodeInfo"}, {0x12, "SwitchInfo"}, {0x14, "GUIDInfo"},
    {0x15, "PortInfo"}, {0x16, "P_KeyTable"}, {0x17, "SLtoVLMappingTable"}, {0x18, "VLArbitrationTable"},
    {0x19, "LinearForwardingTable"}, {0x1A, "RandomForwardingTable"}, {0x1B, "MulticastForwardingTable"},
    {0x1C, "LinkSpeedWidthPairsTable"}, {0x1D, "VendorSpecificMadsTable"}, {0x1E, "HierarchyInfo"},
    {0x20, "SMInfo"}, {0x30, "VendorDiag"}, {0x31, "LedInfo"}, {0x32, "CableInfo"},
    {0x33, "PortInfoExtended"}};

constexpr Name records[]{
    {0x11, "NodeRecord"}, {0x12, "PortInfoRecord"}, {0x13, "SLtoVLMappingTableRecord"},
    {0x14, "SwitchInfoRecord"}, {0x15, "LinearForwardingTableRecord"}, {0x16, "RandomForwardingTableRecord"},
    {0x17, "MulticastForwardingTableRecord"}, {0x18, "SMInfoRecord"},
    {0x19, "LinkSpeedWidthPairsTableRecord"}, {0x20, "LinkRecord"}, {0x30, "GuidInfoRecord"},
    {0x31, "ServiceRecord"}, {0x33, "P_KeyTableRecord"}, {0x35, "PathRecord"},
    {0x36, "VLArbitrationTableRecord"}, {0x38, "MCMemberRecord"}, {0x39, "TraceRecord"},
    {0x3A, "MultiPathRecord"}, {0x3B, "ServiceAssociationRecord"}, {0x3C, "HierarchyInfoRecord"},
    {0x3D, "CableInfoRecord"}, {0x3E, "PortInfoExtendedRecord"}, {0xF3, "InformInfoRecord"}};

constexpr Name connection_attributes[]{
    {0x10, "ConnectRequest"}, {0x11, "MsgRcptAck"}, {0x12, "ConnectReject"}, {0x13, "ConnectReply"},
    {0x14, "ReadyToUse"}, {0x15, "DisconnectRequest"}, {0x16, "DisconnectReply"}, {0x17, "ServiceIDResReq"},
    {0x18, "ServiceIDResReqResp"}, {0x19, "LoadAlternatePath"}, {0x1A, "AlternatePathResponse"},
    {0x1B, "SuggestAlternatePath"}, {0x1C, "SuggestPathResponse"}};

constexpr Name invalid_fields[]{
    {0x04, "Bad Version"}, {0x08, "Method not supported"}, {0x0C, "Method/Attribute combo not supported"},
    {0x1C, "Invalid attribute/modifier field"}};

constexpr Name administration_statuses[]{
    {0, "Success"}, {1, "No Resources"}, {2, "Request Invalid"}, {3, "No Records"}, {4, "Too Many Records"},
    {5, "Invalid GID"}, {6, "Insufficient Components"}, {7, "Request Denied"}, {8, "Priority Suggested"}};
// clang-format on

std::span<const Name> attributes_of(unsigned mad_class) {
  if (mad_class == UMAD_CLASS_SUBN_LID_ROUTED || mad_class == UMAD_CLASS_SUBN_DIRECTED_ROUTE)
    return subnet_attributes;
  if (mad_class == UMAD_CLASS_SUBN_ADM) return records;
  if (mad_class == UMAD_CLASS_CM) return connection_attributes;
  return {};
}

}  // namespace

extern "C" {

const char* umad_class_str(std::uint8_t mgmt_class) {
  if (mgmt_class < UMAD_CLASS_VENDOR_RANGE1_START || mgmt_class > UMAD_CLASS_VENDOR_RANGE2_END)
    return name_in(classes, mgmt_class);
  const bool application =
      mgmt_class >= UMAD_CLASS_APPLICATION_START && mgmt_class <= UMAD_CLASS_APPLICATION_END;
  return name_in(classes, mgmt_class, application ? "Application" : "Vendor");
}

const char* umad_method_str(std::uint8_t mgmt_class, std::uint8_t method) {
  const char* common = name_in(common_methods, method);
  return mgmt_class == UMAD_CLASS_SUBN_ADM ? name_in(administration_methods, method, common) : common;
}

const char* umad_attribute_str(std::uint8_t mgmt_class, __be16 attr_id) {
  return name_in(attributes_of(mgmt_class), be16toh(attr_id), name_in(common_attributes, be16toh(attr_id)));
}

const char* umad_common_mad_status_str(__be16 status) {
  const unsigned bits = be16toh(status);
  if ((bits & UMAD_STATUS_BUSY) != 0) return "Busy";
  if ((bits & UMAD_STATUS_REDIRECT) != 0) return "Redirection required";
  return name_in(invalid_fields, bits & UMAD_STATUS_INVALID_FIELD_MASK, "Success");
}

const char* umad_sa_mad_status_str(__be16 status) {
  return name_in(administration_statuses, be16toh(status) >> 8, "Undefined Error");
}

}  // extern "C"
