// The engines of the installed OpenSM, under names such as opensm:nue.
#pragma once

namespace weft::opensm {

/// Makes them known to `find_engine`; a front end calls this once, at its start.
void add_engines();

}  // namespace weft::opensm
