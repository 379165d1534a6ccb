#include "discovery/ethernet/targets.hpp"

#include <algorithm>

#include <arpa/inet.h>
#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text_input.hpp"
#include "support/whole_number.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::eth {
namespace {

constexpr std::size_t max_host_name_bytes = 253;

/// Without a letter it is a mistyped address, and the resolver would take "0x7f.1" for an address too.
bool is_host_name(std::string_view text) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_allowed = [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == '_';
  };
  in_addr address{};
  return text.size() <= max_host_name_bytes && std::ranges::all_of(text, is_allowed) &&
         std::ranges::any_of(text, is_letter) && inet_aton(std::string(text).c_str(), &address) == 0;
}

std::pair<std::string_view, std::uint16_t> split_port(std::string_view spec) {
  std::string_view host = spec;
  if (const std::size_t close = spec.find(']'); spec.starts_with('[') && close != std::string_view::npos) {
    host = spec.substr(1, close - 1);
  } else if (std::ranges::count(spec, ':') == 1) {
    host = spec.substr(0, spec.find(':'));
  }
  const std::string_view rest = spec.substr(host.size() + (host.data() == spec.data() ? 0 : 2));
  if (rest.empty()) return {host, snmp::standard_port};
  const std::uint16_t port =
      rest.starts_with(':') ? whole_number<std::uint16_t>(rest.substr(1)).value_or(0) : 0;
  if (port == 0) throw InputError(fmt::format("'{}' must have a port from 1 to 65535 after its colon", spec));
  return {host, port};
}

void step_up(snmp::InetAddress& address) {
  for (auto byte = address.bytes.rbegin(); byte != address.bytes.rend() && ++*byte == 0;) ++byte;
}

struct NamedTarget {
  std::string name;
  std::uint16_t port;
  std::string place;  // the file and line, or empty
};

struct TargetList {
  std::vector<snmp::Endpoint> endpoints;
  std::vector<NamedTarget> names;

  std::size_t size() const { return endpoints.size() + names.size(); }

  void add(std::string_view spec, const std::string& place) {
    const auto [host, port] = split_port(spec);
    const auto require_room = [&] {
      if (size() == max_targets)
        throw InputError(fmt::format("'{}' takes the targets past the limit of {}", spec, max_targets));
    };
    if (is_host_name(host)) {
      require_room();
      return names.push_back({std::string(host), port, place});
    }
    const AddressRange range = parse_range(host);
    for (snmp::InetAddress address = range.first; address <= range.last; step_up(address)) {
      require_room();
      endpoints.push_back({address, port});
    }
  }

  void add_file(const std::string& path) {
    const std::size_t before = size();
    for (LineReader lines(path); const auto line = lines.next();) {
      const std::string_view text = snmp::trimmed(line->substr(0, line->find('#')));
      try {
        if (!text.empty()) add(text, lines.place());
      } catch (const InputError& error) {
        lines.fail(error.what());
      }
    }
    if (size() == before) throw InputError(path, "lists no address");
  }
};

/// In order, so IPv4 comes first. A null `scope` allows all.
std::vector<snmp::InetAddress> addresses_of(const NamedTarget& target, const Scope* scope,
                                            const Resolver& resolve) try {
  const std::vector<snmp::InetAddress> resolved = resolve(target.name);
  std::vector<snmp::InetAddress> usable;
  std::vector<std::string> others;
  for (const snmp::InetAddress& address : std::set(resolved.begin(), resolved.end())) {
    if (address.is_unicast() && (scope == nullptr || scope->contains(address))) {
      usable.push_back(address);
    } else {
      others.push_back(to_string(address));
    }
  }
  if (usable.empty()) {
    throw InputError(fmt::format("the target {} ({}) is {}", target.name, fmt::join(others, ", "),
                                 scope != nullptr ? "outside the scope" : "not a unicast address"));
  }
  return usable;
} catch (const InputError& error) {
  if (target.place.empty()) throw;
  throw InputError(target.place, error.what());
}

}  // namespace

void set_targets(CollectOptions& options, const std::vector<std::string>& targets,
                 const std::vector<std::string>& scope, const Resolver& resolve) {
  TargetList list;
  for (const std::string& spec : targets) {
    if (spec.starts_with('@')) {
      list.add_file(spec.substr(1));
    } else {
      list.add(spec, "");
    }
  }
  std::vector<AddressRange> ranges;
  ranges.reserve(scope.size());
  for (const std::string& range : scope) ranges.push_back(parse_range(range));
  options.scope = Scope(std::move(ranges));
  options.targets = list.endpoints;
  options.fallbacks.clear();
  for (const NamedTarget& target : list.names) {
    const auto addresses = addresses_of(target, scope.empty() ? nullptr : &options.scope, resolve);
    options.targets.push_back({addresses.front(), target.port});
    for (std::size_t i = 0; i < addresses.size(); ++i) {
      list.endpoints.push_back({addresses[i], target.port});
      if (i > 0)
        options.fallbacks.emplace(snmp::Endpoint{addresses[i - 1], target.port}, list.endpoints.back());
    }
  }
  if (scope.empty()) options.scope = Scope::of(list.endpoints);
}

}  // namespace weft::eth
