// A program on Weft's libraries: it loads a fabric, routes it with an engine and verifies the routing.
//
//   judge torus:dims=4x4,hosts=2 weave

#include <exception>
#include <iostream>

#include "routing/engine.hpp"
#include "routing/verify/verify.hpp"
#include "topologies/load.hpp"

int main(int count, char** arguments) try {
  if (count != 3) {
    std::cerr << "usage: judge FABRIC ENGINE\n";
    return 2;
  }
  const weft::Fabric fabric = weft::load_fabric(arguments[1]);
  const weft::Routing routing = weft::route(fabric, weft::find_engine(arguments[2]), {.lanes = 4});
  const weft::Verdict verdict = weft::verify(fabric, routing);
  std::cout << "deadlock-free: " << to_string(verdict.safe) << "\nmax load: " << verdict.max_load
            << "\neffective bisection bandwidth: " << verdict.ebb.mean << '\n';
  return verdict.complete() && verdict.deadlock_free(weft::LevelUse::Level0) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
