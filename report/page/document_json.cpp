#include "report/page/document_json.hpp"

#include <array>

#include <nlohmann/json.hpp>

namespace weft::page {
namespace {

Json row_json(const DocumentRow& row) {
  constexpr std::array tones{"neutral", "good", "doubtful", "bad"};
  Json json{{"cells", row.cells}};
  if (row.tone != Tone::Neutral) json["tone"] = tones.at(raw(row.tone));
  if (row.is_headline) json["headline"] = true;
  if (row.port) json["at"] = {{"node", raw(row.port->node)}, {"port", raw(row.port->port)}};
  return json;
}

}  // namespace

Json document_json(const Document& document) {
  constexpr std::array kinds{"prose", "verbatim", "heading", "facts", "table", "list"};
  constexpr std::array topics{"", "routings", "steps", "findings"};
  Json blocks = Json::array();
  for (const DocumentBlock& block : document.blocks) {
    if (block.rows.empty()) continue;
    blocks.push_back({{"kind", kinds.at(raw(block.kind))},
                      {"topic", topics.at(raw(block.topic))},
                      {"rows", transformed(block.rows, row_json)}});
  }
  return blocks;
}

}  // namespace weft::page
