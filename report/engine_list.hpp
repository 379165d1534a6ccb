#pragma once

#include "report/rendered.hpp"
#include "routing/engine.hpp"

namespace weft {

Rendered render(std::span<const Engine> list);

}  // namespace weft
