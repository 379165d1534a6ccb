#include "sim/ib/manager.hpp"

#include <algorithm>
#include <memory>

#include "routing/repair/rerouting.hpp"
#include "sim/ib/administrator.hpp"
#include "sim/ib/programming.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace weft::ib {
namespace {

constexpr std::chrono::milliseconds sweep_delay{50};
constexpr unsigned highest_priority = 15;
constexpr std::uint64_t opensm_default_key = 1;  // OpenSM ignores a manager whose SM_Key differs from its own
constexpr std::size_t switches_routed_quickly = 1500;

bool is_whole_design(const Fabric& design, const std::vector<Cable>& links) {
  return links.size() == design.cables().size() && std::ranges::all_of(links, [&](const Cable& link) {
           return design.peer(link.a) == link.b &&
                  design.cables()[*design.cable_at(link.a)].rate == link.rate;
         });
}

/// The part of the subnet that `start` reaches, with the design's LIDs.
Fabric reached_fabric(const Subnet& subnet, PortRef start) {
  const Fabric& design = subnet.design();
  const std::vector<Cable> links = subnet.links_reached_from(start);
  IdVector<NodeId, bool> reached(design.nodes().size());
  reached[start.node] = true;
  for (const Cable& link : links) reached[link.a.node] = reached[link.b.node] = true;
  if (std::count(reached.begin(), reached.end(), false) == 0 && is_whole_design(design, links)) return design;

  FabricDraft draft{.name = design.name(), .family = design.draft().family};
  IdVector<NodeId, NodeId> renumbered(design.nodes().size());
  for (const NodeId id : design.nodes().ids()) {
    if (reached[id]) renumbered[id] = draft.nodes.add(design.node(id));
  }
  for (const Cable& link : links) {
    draft.cables.push_back(
        {{renumbered[link.a.node], link.a.port}, {renumbered[link.b.node], link.b.port}, link.rate});
  }
  assign_missing_lids(draft);
  return Fabric(std::move(draft));
}

void program_ports(Subnet& subnet, const ManagedFabric& managed, PortRef manager) {
  const auto& endpoints = managed.fabric.graph().endpoints();
  const auto own = std::ranges::find_if(
      endpoints, [&](const Endpoint& endpoint) { return managed.in_subnet(endpoint.port) == manager; });
  for (const EndpointId id : endpoints.ids()) {
    Block& info = subnet.port(managed.in_subnet(endpoints[id].port)).info;
    put(info, port_info::lid, endpoints[id].address.lid);
    put(info, port_info::lmc, endpoints[id].address.lmc);
    put(info, port_info::sm_lid, own->address.lid);
    put(info, port_info::sm_level, managed.levels.level(id, own->address.lid));
    put(info, port_info::subnet_timeout, packet_lifetime);
    put(info, port_info::state, PortState::Active);
  }
  for (const Cable& cable : managed.fabric.cables()) {
    for (const PortRef end : {cable.a, cable.b})
      put(subnet.port(managed.in_subnet(end)).info, port_info::state, PortState::Active);
  }
}

}  // namespace

Manager::Manager(Subnet& subnet, Scheduler& scheduler, Driver& driver, PortRef port, const Engine& engine,
                 EngineOptions options)
    : subnet_(subnet),
      scheduler_(scheduler),
      driver_(driver),
      port_(port),
      engine_(engine),
      options_(std::move(options)),
      managed_(sweep()) {
  for (const MadClass mad_class : {MadClass::LidRouted, MadClass::DirectedRoute, MadClass::Administration})
    serve(mad_class);
  subnet.observe_links([this](const Cable&, bool) {
    if (!next_sweep_) next_sweep_ = scheduler_.after(sweep_delay, [this] { settle(); });
  });
}

ManagedFabric Manager::sweep() {
  ManagedFabric managed{reached_fabric(subnet_, port_)};
  for (const Node& node : managed.fabric.nodes()) {
    managed.device_of.push_back(*subnet_.design().find_node(node.guid));
    Block& info = subnet_.device(managed.device_of.back()).switch_info;
    put(info, switch_info::linear_top, managed.fabric.top_lid());
    // Tools read the tops before they ask for a table, and so before an engine runs on demand.
    put(info, switch_info::multicast_top,
        std::max(broadcast_lid, get<Lid>(info, switch_info::multicast_top)));
    put(info, switch_info::port_state_change, false);
  }
  program_ports(subnet_, managed, port_);
  routed_ = managed.fabric.graph().switch_count() == 0;
  return managed;
}

void Manager::start_routing(const Engine& engine, std::launch when) {
  const std::size_t switches = managed_.fabric.graph().switch_count();
  if (switches > switches_routed_quickly)
    progress(fmt::format("routing {} switches with {}", switches, engine.name));
  is_falling_back_ = engine.route != engine_.route;
  if (is_falling_back_) programmed_.reset();
  routing_ = std::async(when, [earlier = programmed_, fabric = managed_.fabric, engine, options = options_] {
    if (earlier) return std::make_shared<Repair>(reroute(*earlier, fabric, engine, options));
    return std::make_shared<Repair>(Repair{route(fabric, engine, options)});
  });
}

void Manager::route_or_fail() {
  if (routed_) return;
  if (!routing_.valid()) start_routing(engine_, std::launch::deferred);
  Repair result = std::move(*routing_.get());
  if (result.afresh) warn("the subnet manager routed from scratch: " + describe(result));
  program_tables(subnet_, managed_, result.routing);
  managed_.levels = result.routing.levels;
  if (!is_falling_back_)
    programmed_ = std::make_shared<RoutedFabric>(
        RoutedFabric{managed_.fabric, std::move(result.routing), std::move(result.displaced)});
  program_ports(subnet_, managed_, port_);  // for the level at which each reaches the manager
  routed_ = true;
}

void Manager::settle() {
  if (next_sweep_) {
    scheduler_.cancel(*next_sweep_);
    next_sweep_.reset();
    routing_ = {};
    managed_ = sweep();
  }
  try {
    route_or_fail();
  } catch (const JobFailure& failure) {
    warn(
        fmt::format("{}; the subnet manager routes with minhop instead of {}", failure.what(), engine_.name));
    start_routing(find_engine("minhop"), std::launch::deferred);
    route_or_fail();
  }
}

void Manager::await_routes() {
  if (!routed_) settle();
}

bool Manager::poll_routes() {
  if (routed_) return true;
  if (!routing_.valid()) start_routing(engine_, std::launch::async);
  if (routing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) settle();
  return routed_;
}

void Manager::serve(MadClass mad_class) {
  const auto id = std::make_shared<AgentId>();
  Agent agent{.port = port_,
              .mad_class = mad_class,
              .class_version = mad_class == MadClass::Administration ? sa::class_version : std::uint8_t{1}};
  agent.methods.set();
  agent.receive = [this, id](const Message& request) {
    Message response = answer(request);
    response.level = request.level;
    driver_.send(*id, std::move(response));
  };
  *id = driver_.add(std::move(agent)).value();
}

Block Manager::sm_information() {
  Block info{};
  put(info, sm_info::guid, subnet_.port(port_).guid);
  put(info, sm_info::activity, ++activity_);
  put(info, sm_info::priority, highest_priority);
  put(info, sm_info::state, sm_info::master);
  return info;
}

Message Manager::answer(const Message& request) {
  Mad mad{};
  std::copy_n(request.bytes.begin(), std::min(request.bytes.size(), mad.size()), mad.begin());
  if (class_of(mad) == MadClass::Administration) {
    return Message{request.peer,
                   answer_query({subnet_, managed_, subnet_.lid_of(port_), sm_information()}, mad)};
  }
  if (method_of(mad) == Method::Trap) {
    put(mad, header::method, Method::TrapRepress);
  } else {
    // It never hands over, so it refuses the Sets by which managers ask each other to.
    Block info = sm_information();
    put(info, sm_info::key, opensm_default_key);
    set_smp_block(mad, info);
    turn_into_response(mad, method_of(mad) == Method::Get ? Status::Ok : Status::BadAttribute);
  }
  return Message{request.peer, {mad.begin(), mad.end()}};
}

}  // namespace weft::ib
