#!/bin/bash
# Installs Weft, builds the example engine against the installation, and uses it wherever an engine is named.
# usage: plugin_test.sh BUILD_FOLDER COMPILER [COMPILER_FLAGS]
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/staged" >/dev/null
mv "$scratch/staged" "$scratch/prefix" # the package must not depend on where it was installed
weft=$scratch/prefix/bin/weft

cp -r "$scratch/prefix/share/weft/examples/engine" "$scratch/engine"
cd "$scratch/engine"
cmake -S . -B build -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_CXX_COMPILER="$2" -DCMAKE_CXX_FLAGS="${3:-}"
cmake --build build

# expect PATTERN ARGUMENT...
expect() {
  "$weft" "${@:2}" | tee output.txt
  grep -q -E "$1" output.txt || { echo "The output lacks: $1" && exit 1; }
}
expect '"unreachable": 0,' route fattree:radix=8 --engine build/modulo.so --json
expect 'modulo' compare torus:dims=4x4 --engines build/modulo.so,sssp
cd "$scratch"
expect 'ok +route modulo' run engine/scenario.json
expect '1 passed' run prefix/share/weft/scenarios/generators/mesh.json
