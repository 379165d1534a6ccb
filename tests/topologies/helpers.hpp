#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "support/log.hpp"
#include "topologies/format.hpp"

namespace weft::test {

/// Collects the warnings given while it lives.
class CollectedWarnings {
 public:
  CollectedWarnings()
      : previous_(
            set_log_sink([this](LogLevel, std::string_view message) { text_.append(message) += '\n'; })) {}
  CollectedWarnings(const CollectedWarnings&) = delete;
  CollectedWarnings& operator=(const CollectedWarnings&) = delete;
  ~CollectedWarnings() { set_log_sink(previous_); }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  LogSink previous_;
};

inline Fabric fabric_from(std::string text, const formats::ReadOptions& options = {}) {
  return Fabric(formats::read_fabric({"input", std::move(text)}, options));
}

inline NodeId node_called(const Fabric& fabric, std::string_view description) {
  for (const NodeId id : fabric.nodes().ids()) {
    if (fabric.node(id).description == description) return id;
  }
  throw std::out_of_range("no node is called " + std::string(description));
}

inline PortRef port_of(const Fabric& fabric, std::string_view description, unsigned port) {
  return {node_called(fabric, description), static_cast<PortNumber>(port)};
}

}  // namespace weft::test
