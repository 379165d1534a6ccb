#include "routing/engines/weave/turns.hpp"

namespace weft::algorithms::weave {

Turns::Turns(const SwitchGraph& source) : graph(source) {
  links_.reserve(graph.channels().size());
  for (const Channel& channel : graph.channels()) {
    links_.push_back({static_cast<std::uint32_t>(count_), channel.reverse,
                      static_cast<std::uint16_t>(channel.from), static_cast<std::uint16_t>(channel.to),
                      static_cast<std::uint8_t>(raw(channel.reverse) - raw(leaving(channel.to)[0])),
                      channel.port, graph.channels()[channel.reverse].port});
    count_ += leaving(channel.from).size();
  }
}

}  // namespace weft::algorithms::weave
