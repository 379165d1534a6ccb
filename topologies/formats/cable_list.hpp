// Point-to-point cable lists in CSV: those that vendors send, those that Weft writes, and UFM's NDT files.
#pragma once

#include <array>
#include <functional>

#include "support/csv_input.hpp"
#include "support/error_list.hpp"
#include "support/fields.hpp"
#include "topologies/draft.hpp"
#include "topologies/faceplate.hpp"

namespace weft::formats {

constexpr unsigned max_phases = 20;

struct ListedDevice {
  std::string name;
  std::string model;
  std::string rack;
  std::optional<unsigned> unit;
  std::size_t line = 0;  // the first that names it
  std::vector<std::string> labels;
  bool has_adapters = false;  // its ports have names such as "ib0"
  bool serves_adapters = false;
  bool in_director = false;  // one chip of it, named as `short_name` does
};

struct ListedEnd {
  std::size_t device = 0;
  std::string label;
  std::string transceiver;
};

struct ListedCable {
  std::array<ListedEnd, 2> ends;
  std::string part;
  std::optional<double> length_m;
  unsigned phase = 1;
  bool supersedes = false;  // it takes the place of the link that its first end had
  std::size_t line = 0;
};

struct CableList {
  std::string file;
  std::vector<ListedDevice> devices;  // by name, so that the order of the rows changes nothing
  std::vector<ListedCable> cables;
};

std::vector<CsvColumn> cable_list_columns();
/// What a HeadingMap is made from.
Field columns_field(std::vector<std::string>& pairs);

/// Nothing if no line has the headings. Warns of unused columns, and leaves out the rows that have errors.
std::optional<CableList> read_cable_list(TextFile file, const HeadingMap& headings, ErrorList& errors);

/// The nodes and links of a list. A host has a one-port adapter for each of its labels.
struct ListedWiring {
  struct Link {
    const ListedCable* row = nullptr;
    std::array<PortRef, 2> ends;
    bool half = false;  // it uses half a port
  };

  FabricDraft draft;  // without cables
  IdVector<NodeId, std::size_t> device_of;
  std::vector<std::vector<Link>> links;  // in service after each phase
};

/// `labels_of` gives nothing for a host. A cable that is listed from both ends counts once.
ListedWiring wire_up(const CableList& list,
                     const std::function<std::optional<PortLabels>(const ListedDevice&)>& labels_of,
                     ErrorList& errors);

}  // namespace weft::formats
