// A design, from its bare links to the last part. A family or a proposal makes the nodes and links,
// `ports.hpp` gives the links their ports, `floor.hpp` places the devices, and `cabling.hpp` chooses the
// parts.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "planning/catalogue.hpp"
#include "planning/requirements.hpp"

namespace weft::plan {

/// Phase 0 is what the site has today, and the first purchase is phase 1.
constexpr unsigned today = 0;
constexpr unsigned no_level = UINT32_MAX;
constexpr std::size_t no_rack = SIZE_MAX;
constexpr PortNumber any_port{0};

struct Place {
  std::size_t rack = no_rack;
  unsigned unit = 0;  // the lowest that it takes; 0 until it is chosen
  unsigned bay = 1;
};

struct Device {
  const Part* model = nullptr;  // a switch has one, and an adapter may
  unsigned phase = today;
  unsigned level = no_level;  // of a switch; 0 for a leaf
  Faceplate faceplate;
  Place place;
};

struct Host {
  std::vector<NodeId> adapters;  // rail by rail
  unsigned units = 1;
  double watts = 0;
  unsigned per_chassis = 1;
  std::size_t group = 0;
};

/// One cable, fibre or transceiver.
enum class PieceId : std::uint32_t {};
constexpr PieceId no_piece{UINT32_MAX};

/// What a vendor's list says of a link.
struct Offer {
  const Part* cord = nullptr;
  std::array<const Part*, 2> transceivers{};
  double length_m = 0;
};

/// What a phase does to a link. `Move` plugs its cable or fibre in elsewhere, and `Replace` needs another.
enum class Work : std::uint8_t { New, Keep, Move, Replace };

struct Link {
  std::array<PortRef, 2> ends;  // the lower level first; only the second end ever moves
  LinkRate rate;
  std::optional<PortRef> moved_from;
  Offer offer;

  Work work = Work::New;
  double length_m = 0;
  PieceId cord = no_piece;  // its cable or fibre; none if the site's is unknown
  std::array<PieceId, 2> transceivers{no_piece, no_piece};
};
using Links = std::vector<Link>;

/// Its parts belong to the catalogue, which must outlive it.
struct Blueprint {
  const Catalogue* catalogue = nullptr;
  FabricDraft draft;  // the nodes of all phases, without cables
  IdVector<NodeId, Device> devices;
  std::vector<Host> hosts;      // in the order in which they fill racks
  std::vector<Links> links{1};  // in service after each phase
  RackLayout layout;
  std::vector<Rack> racks;
  IdVector<PieceId, const Part*> pieces;
  std::vector<std::string> notes;
  std::vector<std::string> problems;

  /// What the site has and the catalogue lacks.
  std::shared_ptr<std::deque<Part>> foreign_parts = std::make_shared<std::deque<Part>>();
  std::set<std::string> names_in_use;
  std::string name_prefix;
  std::map<std::string, unsigned, std::less<>> names_given;
  std::array<std::size_t, 2> guids_given{};  // to adapters, and to switches

  unsigned last_phase() const { return static_cast<unsigned>(links.size()) - 1; }
  bool is_switch(NodeId id) const { return draft.nodes[id].is_switch(); }

  /// Named after `role`, such as "leaf0007". With `split`, its ports can serve links of half their lanes.
  NodeId add_switch(std::string_view role, const Part& model, unsigned level, unsigned phase,
                    bool split = false);
  NodeId add_named_switch(std::string name, const Part& model, unsigned level, unsigned phase, bool split);
  /// Its adapters have no model yet.
  const Host& add_host(const HostGroup& group, std::size_t group_number, unsigned phase);
  /// Between two switches, at the rate that both can give, and without ports.
  Link trunk(NodeId lower, NodeId upper) const;
  /// Whether the link takes half a port at that end.
  bool takes_half(NodeId id, LinkRate rate) const {
    return devices[id].faceplate.split > 1 && 2 * lanes_of(rate) <= lanes_of(devices[id].model->rate);
  }
  /// That which the requirements name, or else the simplest among its switches.
  ForwardingMode forwarding(const Requirements& needs) const;
  /// Call it once all phases have their ports, so that a node's LID is the same in each.
  void assign_lids();

  /// The machine after that phase.
  Fabric fabric(unsigned phase) const;
  /// The same, to be added to.
  FabricDraft draft_after(unsigned phase) const;

 private:
  std::string fresh_name(std::string_view role, int digits);
  NodeId add_node(NodeKind kind, std::string name, unsigned ports, const Device& device);
};

/// How a host's adapter joins a switch.
struct Attachment {
  LinkRate rate;
  const Part* adapter = nullptr;  // none if the catalogue prices no adapters
  bool half = false;              // it takes half a port
  std::string problem;            // why it cannot
};
Attachment attachment_of(const HostGroup& group, const Part& leaf, const Catalogue& catalogue);
/// The cheapest adapter that runs at the rate and that something plugs into, or that takes the plug
/// that is `offered`. Null if there is none.
const Part* cheapest_adapter(LinkRate rate, Protocol protocol, const Catalogue& catalogue,
                             const Offer& offered = {});

/// Blueprints are large and quick to build, so a search keeps only the means to build them.
struct Candidate {
  std::string family;
  std::string shape;                 // in words
  std::string model;                 // the switch
  std::function<Blueprint()> build;  // with ports, but no places or parts
  std::string network;               // the same for candidates that differ only on the floor; may be empty
  bool is_tree = false;              // a regular one, which closed-form routing suits
  std::string catalogue;             // its path
};

}  // namespace weft::plan
