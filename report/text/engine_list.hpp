#pragma once

#include "report/text/rendered.hpp"
#include "routing/engine.hpp"

namespace weft {

Rendered render(std::span<const Engine> list);

}  // namespace weft
