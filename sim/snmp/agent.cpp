#include "sim/snmp/agent.hpp"

#include <algorithm>

namespace weft::snmp {
namespace {

constexpr std::size_t small_reply_bytes = 484;  // what RFC 3417 obliges every agent to handle

/// The positions of one column's rows.
struct Span {
  std::size_t first;
  std::size_t end;
};

Span span_of(const Mib& mib, const Oid& column) {
  Oid after = column;
  ++after.back();
  return {mib.lower_bound(column), mib.lower_bound(after)};
}

class View {
 public:
  View(const Mib& mib, Version version, const Misbehaviour& misbehaviour)
      : mib_(mib), version_(version), misbehaviour_(misbehaviour) {}

  Binding get(const Oid& name) const {
    const auto value = misbehaviour_.get_fails ? std::nullopt : mib_.find(name);
    if (value && is_visible(*value)) return {name, *value};
    const auto has_it = [&](const ColumnInfo& column) {
      const Span rows = starts_with(name, column.oid) ? span_of(mib_, column.oid) : Span{0, 0};
      return rows.first < rows.end;
    };
    return {name, {std::ranges::any_of(columns(), has_it) ? Type::NoSuchInstance : Type::NoSuchObject}};
  }

  Binding next(const Oid& name) const {
    if (misbehaviour_.endless_time_filter) {
      if (auto repeated = next_under_time_filter(name)) return std::move(*repeated);
    }
    std::size_t position = misbehaviour_.unordered_rows ? next_backwards(name) : mib_.upper_bound(name);
    for (; position < mib_.size(); ++position) {
      if (Binding binding = mib_[position]; is_visible(binding.value)) return binding;
    }
    return {name, {Type::EndOfMibView}};
  }

 private:
  bool is_visible(const Value& value) const {
    return version_ != Version::V1 || value.type != Type::Counter64;
  }

  std::size_t next_backwards(const Oid& name) const {
    std::size_t position = mib_.upper_bound(name);
    for (const Column column : {Column::lldpRemChassisId, Column::dot1dTpFdbPort, Column::dot1qTpFdbPort}) {
      const Span rows = span_of(mib_, info(column).oid);
      if (rows.first == rows.end || position < rows.first || position > rows.end) continue;
      if (position == rows.first) return rows.end - 1;
      if (!starts_with(name, info(column).oid)) continue;
      if (position > rows.first + 1) return position - 2;
      position = rows.end;
    }
    return position;
  }

  std::optional<Binding> next_under_time_filter(const Oid& name) const {
    const std::size_t mark = info(Column::lldpRemChassisId).oid.size();
    const Oid column(name.begin(), name.begin() + std::min(mark, name.size()));
    const Oid& known = info(Column::lldpRemChassisId).oid;
    if (name.size() <= mark || !std::equal(known.begin(), known.end() - 1, name.begin())) return std::nullopt;
    const Span rows = span_of(mib_, column);
    for (std::uint32_t later = 0; later < 2; ++later) {
      for (std::size_t position = rows.first; position < rows.end; ++position) {
        Binding binding = mib_[position];
        if (binding.name.size() != mark + 3) return std::nullopt;
        binding.name[mark] = name[mark] + later;
        if (binding.name > name) return binding;
      }
    }
    return std::nullopt;
  }

  const Mib& mib_;
  Version version_;
  const Misbehaviour& misbehaviour_;
};

class Response {
 public:
  Response(const Pdu& request, const Misbehaviour& misbehaviour, std::size_t room)
      : pdu_{PduType::Response, request.request_id}, misbehaviour_(misbehaviour), room_(room) {}

  /// False if it does not fit.
  bool add(const Binding& binding) {
    stalled_ = stalled_ ||
               (misbehaviour_.stalls_at && starts_with(binding.name, info(*misbehaviour_.stalls_at).oid));
    const std::size_t size = pdu_.bindings.size();
    if (append_binding(pdu_.bindings, binding) && pdu_.bindings.size() <= room_) return true;
    pdu_.bindings.resize(size);
    return false;
  }

  std::size_t size() const { return pdu_.bindings.size(); }
  std::optional<Pdu> finish() && { return stalled_ ? std::nullopt : std::optional(std::move(pdu_)); }

 private:
  Pdu pdu_;
  const Misbehaviour& misbehaviour_;
  std::size_t room_;
  bool stalled_ = false;
};

void fill_bulk(const Pdu& request, std::vector<Oid> names, const View& view, Response& response) {
  const auto singles = std::min<std::size_t>(std::max(request.error_status, 0), names.size());
  for (std::size_t i = 0; i < singles; ++i) {
    if (!response.add(view.next(names[i]))) return;
  }
  bool ended = false;
  for (std::int32_t round = 0; round < request.error_index && !ended; ++round) {
    ended = true;
    for (std::size_t i = singles; i < names.size(); ++i) {
      Binding binding = view.next(names[i]);
      if (!response.add(binding)) return;
      ended = ended && binding.value.type == Type::EndOfMibView;
      names[i] = std::move(binding.name);
    }
  }
}

}  // namespace

std::optional<Pdu> answer(const Pdu& request, Version version, const Mib& mib,
                          const Misbehaviour& misbehaviour, std::size_t room) {
  auto names = decode_names(request.bindings);
  if (!names) return std::nullopt;
  const bool v1 = version == Version::V1;
  const auto error = [&](ErrorStatus status, std::size_t index) {
    const bool echo = (v1 || status != ErrorStatus::TooBig) && request.bindings.size() <= room;
    return Pdu{PduType::Response, request.request_id, raw(status), static_cast<std::int32_t>(index),
               echo ? request.bindings : ""};
  };
  const View view(mib, version, misbehaviour);
  Response response(request, misbehaviour, room);
  if (request.type == PduType::Get || request.type == PduType::GetNext) {
    for (std::size_t i = 0; i < names->size(); ++i) {
      const Binding binding = request.type == PduType::Get ? view.get((*names)[i]) : view.next((*names)[i]);
      if (v1 && is_exception(binding.value.type)) return error(ErrorStatus::NoSuchName, i + 1);
      if (!response.add(binding)) return error(ErrorStatus::TooBig, 0);
    }
  } else if (request.type == PduType::GetBulk && !v1) {
    fill_bulk(request, std::move(*names), view, response);
    const auto fate =
        response.size() > small_reply_bytes ? misbehaviour.large_bulk : Misbehaviour::LargeBulk::Sent;
    if (fate == Misbehaviour::LargeBulk::Lost) return std::nullopt;
    if (fate == Misbehaviour::LargeBulk::TooBig) return error(ErrorStatus::TooBig, 0);
  } else if (request.type == PduType::Set) {
    return error(v1 ? ErrorStatus::NoSuchName : ErrorStatus::NotWritable, names->empty() ? 0 : 1);
  } else {
    return std::nullopt;
  }
  return std::move(response).finish();
}

}  // namespace weft::snmp
