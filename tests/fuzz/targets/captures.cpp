// A fabric file of any format.
#include "tests/fuzz/fuzz.hpp"
#include "topologies/format.hpp"
#include "topologies/summary.hpp"

namespace weft::fuzz {

void fuzz_captures(std::string_view bytes) { summarize(Fabric(read_fabric(text_file(bytes)))); }

}  // namespace weft::fuzz
