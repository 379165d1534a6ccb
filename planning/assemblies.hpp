// Which parts plug together. A cage takes one plug, so links that share a cage, directly or through others,
// are decided together: either one cable carries them all, or each cage gets a transceiver, all for one type
// of fibre.
#pragma once

#include <span>

#include "planning/blueprint.hpp"

namespace weft::plan {

/// One end of a link, as a plug meets it.
struct Socket {
  unsigned cage = 0;            // numbered from 0 within the bundle
  const Part* owner = nullptr;  // null for an adapter that the catalogue does not price
  bool of_switch = false;
  unsigned cage_lanes = 0;
  unsigned first_lane = 0;
  unsigned port_lanes = 0;       // that the link occupies; it may use fewer
  const Part* fitted = nullptr;  // the transceiver that is in the cage already
};

struct Strand {
  std::array<Socket, 2> ends;
  LinkRate rate;
  double length_m = 0;
  Offer offer;
  PieceId own_cord = no_piece;  // what it had before, if that is free to be used again
  const Part* own_part = nullptr;
};

struct Assembly {
  struct Cord {
    const Part* part = nullptr;
    PieceId reused = no_piece;
  };

  std::vector<Cord> cords;
  std::vector<unsigned> cord_of;          // for each strand
  std::vector<const Part*> transceivers;  // for each cage; none with a cable
  double price = 0;                       // of what is not reused
  double watts = 0;
  bool doubtful = false;  // a cable of another generation, where the catalogue names no connectors
};

/// An object holds one thread's scratch state.
class Assembler {
 public:
  explicit Assembler(const Catalogue& catalogue);

  /// The cheapest that fits, valid until the next call; null if none does. A part that a vendor offers is
  /// taken even if it is too short.
  const Assembly* choose(std::span<const Strand> bundle, unsigned cages);

 private:
  /// What transceivers must share to talk to each other.
  struct Optics {
    std::string_view fibre;
    LinkRate rate;
    std::vector<const Part*> transceivers;  // of this fibre and lane speed
    std::vector<const Part*> fibres;
  };

  void try_cable(const Part& cable, PieceId reused);
  void try_optics(const Optics& optics);
  bool choose_transceivers(const Optics& optics);
  bool choose_fibres(const Optics& optics);
  bool add_fibre(const Optics& optics, std::span<const std::pair<unsigned, unsigned>> members, unsigned legs);
  void keep_if_best();

  std::vector<const Part*> cables_;  // the cheapest first, as in `Optics`
  std::vector<Optics> optics_;
  std::span<const Strand> bundle_;
  unsigned cages_ = 0;
  Assembly trial_;
  Assembly best_;
  bool found_ = false;
  std::vector<std::pair<unsigned, unsigned>> order_;  // a cage or a trunk, and a strand or an end there
};

}  // namespace weft::plan
