#include "discovery/ethernet/rule.hpp"

#include <algorithm>
#include <array>

#include "support/json_input.hpp"
#include "support/registry.hpp"
#include "topologies/ethernet/json.hpp"

namespace weft::eth {
namespace {

NamedPort read_port(const JsonValue& entry) {
  entry.allow_keys({"device", "port"});
  return {entry.at("device").text(), entry.at("port").text()};
}

NamedLink read_link(const JsonValue& entry) {
  entry.allow_keys({"a", "b"});
  return {read_port(entry.at("a")), read_port(entry.at("b"))};
}

std::vector<JsonValue> items_at(const JsonValue& object, std::string_view key) {
  const auto list = object.find(key);
  return list ? list->items() : std::vector<JsonValue>();
}

InventoryHost read_host(const JsonValue& entry, std::set<MacAddress>& taken) {
  const auto own_mac = [&](const JsonValue& value) {
    const MacAddress mac = read_mac(value);
    if (!is_station_mac(mac) || !taken.insert(mac).second)
      value.expected("a unicast MAC address that is listed once");
    return mac;
  };
  entry.allow_keys({"name", "interfaces", "bmc", "guests"});
  InventoryHost host{entry.at("name").text()};
  for (const JsonValue& member : entry.at("interfaces").members())
    host.interfaces.emplace_back(member.key(), own_mac(member));
  if (const auto bmc = entry.find("bmc")) host.bmc = own_mac(*bmc);
  for (const JsonValue& guest : items_at(entry, "guests")) host.guests.push_back(own_mac(guest));
  return host;
}

}  // namespace

std::string_view Rule::phase() const {
  constexpr std::array<std::string_view, 4> names{"collect", "clean", "read", "infer"};
  return names.at(apply.index());
}

RuleSet::RuleSet() {
  const auto append = [this](const char* name, const char* summary, auto function) {
    rules_.push_back({name, summary, function});
  };
#define WEFT_COLLECT(name, member, summary) append(name, summary, [](Tolerances& set) { set.member = true; });
#define WEFT_CLEAN(name, function, summary) append(name, summary, rules::function);
#define WEFT_READ WEFT_CLEAN
#define WEFT_INFER WEFT_CLEAN
#include "discovery/ethernet/rules.def"
}

std::size_t RuleSet::position(std::string_view name) const {
  return &find_registered(rules_, name, "rule") - rules_.data();
}

std::vector<const Rule*> RuleSet::active() const {
  std::vector<const Rule*> list;
  for (const Rule& rule : rules_) {
    if (!disabled_.contains(rule.name)) list.push_back(&rule);
  }
  return list;
}

Tolerances RuleSet::tolerances() const {
  Tolerances set;
  for (const Rule* rule : active()) {
    if (const auto* apply = std::get_if<CollectRule>(&rule->apply)) (*apply)(set);
  }
  return set;
}

void RuleSet::disable(std::string_view name) { disabled_.insert(rules_[position(name)].name); }

void RuleSet::reorder(const std::vector<std::string>& names) {
  std::set<std::size_t> places;
  std::vector<Rule> moved;
  for (const std::string& name : names) {
    if (!places.insert(position(name)).second)
      throw InputError(fmt::format("the order names '{}' twice", name));
    moved.push_back(rules_[position(name)]);
  }
  auto next = moved.begin();
  for (const std::size_t place : places) rules_[place] = std::move(*next++);
}

void RuleSet::add(Rule rule, std::string_view before) {
  if (rule.name.empty() || std::visit([](const auto& apply) { return !apply; }, rule.apply))
    throw InputError("a rule needs a name and a function");
  if (std::ranges::count(rules_, rule.name, &Rule::name) != 0) {
    throw InputError(fmt::format("there is already a rule called '{}'", rule.name));
  }
  rules_.insert(before.empty() ? rules_.end() : rules_.begin() + position(before), std::move(rule));
}

void RuleSet::read(const JsonValue& object) {
  object.allow_keys({"format", "version", "disable", "order", "rename", "hosts", "links", "not_links",
                     "ignore_ports", "ignore_macs"});
  for (const JsonValue& name : items_at(object, "disable")) disable(name.registered(rules_).name);
  std::vector<std::string> order;
  for (const JsonValue& name : items_at(object, "order")) {
    if (std::ranges::count(order, name.text()) != 0) name.expected("a rule that is listed once");
    order.push_back(name.registered(rules_).name);
  }
  reorder(order);
  if (const auto names = object.find("rename")) {
    for (const JsonValue& member : names->members()) site.rename[std::string(member.key())] = member.text();
  }
  std::set<MacAddress> taken;
  for (const JsonValue& entry : items_at(object, "hosts")) site.hosts.push_back(read_host(entry, taken));
  for (const JsonValue& entry : items_at(object, "links")) site.links.push_back(read_link(entry));
  for (const JsonValue& entry : items_at(object, "not_links")) site.not_links.push_back(read_link(entry));
  for (const JsonValue& entry : items_at(object, "ignore_ports"))
    site.ignore_ports.push_back(read_port(entry));
  for (const JsonValue& entry : items_at(object, "ignore_macs")) site.ignore_macs.push_back(read_mac(entry));
}

void RuleSet::read_file(const std::string& path) {
  const JsonValue file = read_json_file(path);
  file.require_format("weft-ethernet-rules", 1);
  read(file);
}

}  // namespace weft::eth
