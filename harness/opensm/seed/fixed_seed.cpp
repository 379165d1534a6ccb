// Preloaded into OpenSM, whose dfsssp picks SLs at random and takes its seed from the clock. With the C
// library's first seed left in place, its results repeat.
#include <cstdlib>

extern "C" void srand(unsigned /*seed*/) noexcept {}
