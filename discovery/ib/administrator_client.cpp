#include "discovery/ib/administrator_client.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "wire/ib/attributes.hpp"

namespace weft::ib {

constexpr unsigned table_patience = 20;  // a table takes longer to make than one attribute

AdministratorClient::AdministratorClient(Requester& requester) : requester_(requester) {
  requester.get({}, Attribute::PortInfo, 0, [this](const std::optional<Block>& info) {
    if (!info) throw JobFailure("the local port does not answer");
    own_lid_ = get<Lid>(*info, port_info::lid);
    administrator_ = get<Lid>(*info, port_info::sm_lid);
    level_ = get<std::uint8_t>(*info, port_info::sm_level);
  });
  requester.finish();
  if (administrator_ == no_lid)
    throw JobFailure("no subnet manager has configured the local port, so there is no administrator to ask");
}

void AdministratorClient::list(RecordType type, std::size_t least_bytes, RecordHandler take,
                               std::uint64_t components, ConstBytes wanted) {
  Packet query{administrator_, make_request(MadClass::Administration, Method::GetTable, raw(type)), level_};
  put(query.mad, sa::components, components);
  std::ranges::copy(wanted, query.mad.begin() + sa::data_offset);
  const auto read_table = [type, least_bytes, lid = administrator_,
                           take = std::move(take)](const Reply* reply) {
    const auto failure = [&](std::string_view what) {
      return JobFailure(
          fmt::format("the subnet administrator at LID {} {} (record type {:#x})", lid, what, raw(type)));
    };
    if (reply == nullptr || reply->bytes.size() < sa::data_offset) throw failure("does not answer");
    const Status status = status_of(reply->bytes);
    if (status == Status::NoRecords) return;
    if (status != Status::Ok) throw failure(fmt::format("refuses with status {:#x}", raw(status)));
    const std::size_t step = 8 * get(reply->bytes, sa::record_words);
    ConstBytes records = ConstBytes(reply->bytes).subspan(sa::data_offset);
    if (!records.empty() && step < least_bytes) throw failure("sends records that are too short");
    for (; !records.empty() && records.size() >= step; records = records.subspan(step))
      take(records.first(step));
  };
  requester_.ask(query, read_table, table_patience);
}

}  // namespace weft::ib
