#include "wire/ib/attributes.hpp"

#include <algorithm>

namespace weft::ib {

Block description_block(std::string_view text) {
  Block block{};
  std::ranges::copy(text.substr(0, block.size()), block.begin());
  return block;
}

std::string description_text(const Block& block) {
  std::string text(block.begin(), std::ranges::find(block, 0));
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

}  // namespace weft::ib
