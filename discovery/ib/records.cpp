// Discovery from the subnet administrator's records. It sees the fabric as the manager last saw it.

#include <algorithm>
#include <set>
#include <unordered_map>

#include "discovery/ib/administrator_client.hpp"
#include "discovery/ib/survey.hpp"
#include "support/error.hpp"

namespace weft::ib {
namespace {

constexpr std::size_t block_bytes = sizeof(Block);

Block block_at(ConstBytes bytes, std::size_t offset, std::size_t size) {
  Block block{};
  std::ranges::copy(bytes.subspan(offset, size), block.begin());
  return block;
}

class RecordReader {
 public:
  explicit RecordReader(Requester& requester) : requester_(requester), client_(requester) {}

  Survey run() && {
    read(RecordType::Node, record::description_offset + block_bytes, &RecordReader::add_node);
    if (survey_.nodes.empty()) throw JobFailure("the subnet administrator lists no node");
    read(RecordType::PortInfo, record::attribute_offset + block_bytes, &RecordReader::add_port);
    read(RecordType::SwitchInfo, record::attribute_offset + switch_info::bytes, &RecordReader::add_switch);
    read(RecordType::Link, link_record::to_lid.end_byte(), &RecordReader::add_link);
    read_vendor_speeds();
    if (const auto own = end_ports_.find(client_.own_lid()); own != end_ports_.end())
      survey_.origin = own->second;
    return std::move(survey_);
  }

 private:
  void read(RecordType type, std::size_t least_bytes, void (RecordReader::*add)(ConstBytes)) {
    client_.list(type, least_bytes, [this, add](ConstBytes bytes) { (this->*add)(bytes); });
    requester_.finish();
  }

  /// There is a record for each switch, and for each port of another node.
  void add_node(ConstBytes bytes) {
    const Block info = block_at(bytes, record::attribute_offset, node_info::bytes);
    const Block description = block_at(bytes, record::description_offset, block_bytes);
    if (!is_plausible(info)) return;
    const auto [known, fresh] =
        by_guid_.emplace(get<Guid>(info, node_info::guid), static_cast<NodeId>(survey_.nodes.size()));
    if (fresh) survey_.nodes.emplace_back(info).description = description;
    SurveyedNode& node = survey_.nodes[known->second];
    const PortRef at{known->second, node.end_port(get<PortNumber>(info, node_info::local_port))};
    if (!same_node(info, node.info) || description != node.description || !addressed_.insert(at).second) {
      duplicates_.insert(get<Lid>(bytes, record::lid));
      return;
    }
    survey_.port(at).guid = get<Guid>(info, node_info::port_guid);
    end_ports_.emplace(get<Lid>(bytes, record::lid), at);
  }

  std::optional<PortRef> find_port(Lid lid, PortNumber port) const {
    const auto found = end_ports_.find(lid);
    if (found == end_ports_.end()) return std::nullopt;
    const SurveyedNode& node = survey_.nodes[found->second.node];
    if (raw(port) >= node.ports.size() || node.end_port(port) != found->second.port) return std::nullopt;
    return PortRef{found->second.node, port};
  }

  void add_port(ConstBytes bytes) {
    const auto at = find_port(get<Lid>(bytes, record::lid), get<PortNumber>(bytes, record::port));
    if (at) survey_.port(*at).info = block_at(bytes, record::attribute_offset, block_bytes);
  }

  void add_switch(ConstBytes bytes) {
    const auto at = find_port(get<Lid>(bytes, record::lid), management_port);
    if (at)
      survey_.nodes[at->node].switch_info = block_at(bytes, record::attribute_offset, switch_info::bytes);
  }

  void add_link(ConstBytes bytes) {
    using namespace link_record;
    const auto from = find_port(get<Lid>(bytes, from_lid), get<PortNumber>(bytes, from_port));
    const auto to = find_port(get<Lid>(bytes, to_lid), get<PortNumber>(bytes, to_port));
    if (from && get<PortState>(survey_.port(*from).info, port_info::state) == PortState::NoChange)
      survey_.port(*from).gap = GapCause::NoRecord;  // its PortInfo did not come
    if (from && duplicates_.contains(get<Lid>(bytes, to_lid)))
      survey_.port(*from).gap = GapCause::DuplicateGuid;
    if (!from || !to || from == to) return;
    const auto free_and_up = [&](PortRef end) {
      return end.port != management_port && survey_.port(end).link_up() && !survey_.port(end).peer;
    };
    if (free_and_up(*from) && free_and_up(*to)) survey_.connect(*from, *to);
  }

  /// No record tells FDR10 from QDR, so the ports are asked: one end of each such link, then the other if
  /// need be.
  void read_vendor_speeds() {
    for (const NodeId id : survey_.nodes.ids()) {
      for (const PortNumber port : survey_.nodes[id].ports.ids()) {
        const PortRef near{id, port};
        const auto far = survey_.port(near).peer;
        if (far && near < *far && survey_.nodes[id].may_be_fdr10(port)) read_vendor_speed(near, true);
      }
    }
    requester_.finish();
  }

  void read_vendor_speed(PortRef at, bool first_end) {
    const SurveyedNode& node = survey_.nodes[at.node];
    const Route route{get<Lid>(node.ports[node.end_port(at.port)].info, port_info::lid)};
    requester_.ask(make_smp(route, Method::Get, Attribute::MellanoxPortInfo, raw(at.port)),
                   [this, at, first_end](const Reply* reply) {
                     survey_.port(at).fdr10 = shows_fdr10(reply);
                     if (reply == nullptr && first_end) read_vendor_speed(*survey_.port(at).peer, false);
                   });
  }

  Requester& requester_;
  AdministratorClient client_;
  Survey survey_;
  std::unordered_map<Guid, NodeId> by_guid_;
  std::unordered_map<Lid, PortRef> end_ports_;
  std::set<PortRef> addressed_;
  std::set<Lid> duplicates_;  // of the nodes left out for having another's GUID
};

}  // namespace

Discovery discover_by_administrator(Transport& transport, const RequestOptions& options) {
  Requester requester(transport, options);
  const Survey survey = RecordReader(requester).run();
  return conclude(survey, GapCause::NoRecord, requester.counts());
}

}  // namespace weft::ib
