#!/bin/bash
# Builds and installs Weft with every optional part off. The rest must work, and what is gone must say so.
# The options only choose among sources, so an object that the main build has is copied, not compiled again.
set -euo pipefail

source=$(realpath "$(dirname "$0")/../..")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >launcher <<'END'
#!/bin/bash
object=${*: -3:1} # the command ends in: -o OBJECT -c SOURCE
cp "$WEFT_BUILD_DIR/$object" "$object" 2>/dev/null || exec "$@"
END
chmod +x launcher
cmake -S "$source" -B build -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER="$scratch/launcher" -DWEFT_WERROR=ON \
  -DWEFT_{PRELOAD,LIVE,OPENSM_PLUGIN,PYTHON,TESTS,BENCHMARKS}=OFF >/dev/null
cmake --build build --parallel 2 | tail -n 20
cmake --install build --prefix prefix >/dev/null

fail() { echo "$1" >&2 && exit 1; }

# expect STATUS PATTERN ARGUMENT...
expect() {
  local status=0
  timeout 60 prefix/bin/weft "${@:3}" >output.txt 2>&1 || status=$?
  cat output.txt
  [ "$status" -eq "$1" ] || fail "The exit status is $status, not $1."
  grep -q -E -e "$2" output.txt || fail "The output lacks: $2"
}
expect 0 '1 passed' run torus:dims=3x3
expect 2 '-DWEFT_PRELOAD=ON' exec torus:dims=3x3 -- ibnetdiscover
coproc server { exec prefix/bin/weft serve torus:dims=3 2>&1; }
served=$(grep -m 1 -B 9 'SNMP.*agents' <&"${server[0]}" || true)
# shellcheck disable=SC2154 # coproc sets it.
kill "$server_PID"
[[ $served == *-DWEFT_PRELOAD=ON*agents* ]] || fail "It must still serve SNMP, with a warning: $served"
if ldd prefix/bin/weft | grep -E 'libib(umad|netdisc)'; then fail "It still links InfiniBand's libraries."; fi
expect 2 '-DWEFT_LIVE=ON' discover ib --live
touch mine.py
expect 2 '-DWEFT_PYTHON=ON' route torus:dims=3 --engine mine.py
if find prefix -name '*.so' | grep .; then fail "An optional library was installed."; fi
