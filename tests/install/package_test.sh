#!/bin/bash
# Makes the Debian packages, unpacks them in a scratch folder and uses them there.
# With WEFT_TEST_SYSTEM_INSTALL=1 it also installs them on this system, uses them, and purges them.
set -euo pipefail

source=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$WEFT_BUILD_DIR")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cd "$scratch"

fail() { echo "$1" >&2 && exit 1; }

# Root hands the work to the user nobody.
user=() as_root=(sudo)
if [ "$(id -u)" -eq 0 ]; then user=(setpriv --reuid=65534 --regid=65534 --clear-groups) as_root=(); fi

# expect PATTERN COMMAND...: the command, run by a plain user, prints this and touches nothing of the checkout.
expect() {
  "${user[@]}" env -i PATH="$prefix/bin:/usr/bin:/bin" \
    strace --follow-forks --seccomp-bpf --trace=%file --output=calls.txt "${@:2}" | tee output.txt | tail -n 12
  grep -q -E "$1" output.txt || fail "The output lacks: $1"
  grep -q -F -e "execve(\"$prefix/bin/weft\"" -e "\"$prefix/lib/python3/dist-packages/weft/_core" calls.txt ||
    fail "Another weft ran."
  if grep -F -e "\"$source/" -e "\"$build/" calls.txt; then fail "It looked in the source or the build."; fi
}

# use_installation PREFIX
use_installation() {
  prefix=$1
  cd "$(mktemp -d -p "$scratch")"
  chmod 777 .
  expect '1 passed, 0 failed' weft run fattree:radix=8
  expect '1 passed, 0 failed' weft run "$prefix/share/weft/scenarios/routing/ring.json"
  expect '^Switch.*"spine0004"' weft exec fattree:radix=8 -- ibnetdiscover

  local plugin=("$prefix"/lib{/*,}/libweft_opensm.s[o]) loader=()
  [ "$prefix" = /usr ] || loader=(env LD_LIBRARY_PATH="$(dirname "${plugin[0]}")")
  echo 'event_plugin_name weft_opensm' >opensm.conf
  expect 'MASTER' "${loader[@]}" weft exec torus:dims=5 --no-sm -- opensm -o -F opensm.conf -R weave -f opensm.log
  grep -q 'weft: weave routed 5 switches' opensm.log || fail "OpenSM did not route with the plug-in."
  [ -s guid2lid ] || fail "OpenSM's LID cache must stay out of the system's folders."

  cp -r "$prefix/share/weft/examples/engine" engine
  sed -i 's/find_package(weft [0-9.]*/find_package(weft 0.1/' engine/CMakeLists.txt # as older projects ask
  cmake -S engine -B engine/build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  grep -q "^weft_DIR:PATH=$prefix/lib" engine/build/CMakeCache.txt || fail "CMake found another Weft."
  cmake --build engine/build
  chmod -R a+rX engine
  expect 'ok +route modulo' weft run engine/scenario.json

  # A shrunk scenario still finds the plug-in from another folder.
  sed 's/"stretch": 1/"deadlock_free": true/' engine/scenario.json >engine/failing.json
  chmod a+r engine/failing.json
  expect 'FAIL +route modulo' sh -c 'weft shrink engine/failing.json -o small.json && ! weft run small.json'
}

# use_python PREFIX: after use_installation.
use_python() {
  [ ${#packages[@]} -eq 3 ] || return 0
  local examples=$1/share/weft/examples/python python=(env HOME="$PWD" PATH=/usr/bin:/bin:/usr/sbin)
  [ "$1" = /usr ] || python+=(PYTHONPATH="$1/lib/python3/dist-packages")
  expect 'opensm:nue' "${python[@]}" python3 "$examples/failures.py"
  [[ $(file failures.png) == *"PNG image"* ]] || fail "The example saved no figure."
  expect '"deadlock_free": true' weft route torus:dims=5x5 --engine "$examples/modulo.py" --json
  grep -q 'lanes: int' "$1/lib/python3/dist-packages/weft/_commands.pyi" || fail "The stubs lack the keywords."
}

# use_libraries PREFIX: the example program, with a further source that includes every installed header.
use_libraries() {
  cp -r "$1/share/weft/examples/program" program
  find "$1/include/weft" -name '*.hpp' -printf '#include "%P"\n' >program/headers.cpp
  [ "$(wc -l <program/headers.cpp)" -le 100 ] || fail "Over 100 headers are installed."
  echo 'target_sources(judge PRIVATE headers.cpp)' >>program/CMakeLists.txt
  cmake -S program -B program/build -DCMAKE_PREFIX_PATH="$1" >/dev/null
  cmake --build program/build
  [[ $(program/build/judge torus:dims=5 weave) == *"yes"$'\n'"max load: 3"* ]] || fail "The example is wrong."
}

cpack --config "$build/CPackConfig.cmake" -B "$scratch" >/dev/null
packages=("$scratch"/weft_*.deb "$scratch"/libweft-dev_*.deb)
[ ! -d "$build/python/weft" ] || packages+=("$scratch"/python3-weft_*.deb)
dpkg-deb --field "${packages[0]}" Depends | grep 'libtbb.* (>=' || fail "The shared libraries are not listed."
dpkg-deb --field "${packages[1]}" Depends | grep '^weft (=.*libtbb-dev' || fail "The -dev packages are not listed."
if dpkg-deb --field "${packages[0]}" Depends | grep python; then fail "The command depends on Python."; fi

mkdir -m 755 root
for package in "${packages[@]}"; do dpkg-deb --extract "$package" root; done
for path in man/man1/weft.1.gz bash-completion/completions/weft zsh/vendor-completions/_weft \
  fish/vendor_completions.d/weft.fish weft/schemas/scenario.schema.json doc/weft/docs/install.md; do
  [ -s "root/usr/share/$path" ] || fail "The package lacks $path."
done
grep -q 'Chart\.js' root/usr/share/doc/libweft-dev/copyright || fail "The copyright file does not name Chart.js."
[[ $(file root/usr/bin/weft) == *", stripped" ]] || fail "The command is not stripped."
shopt -s nullglob
use_installation "$scratch/root/usr"
use_python "$scratch/root/usr"
use_libraries "$scratch/root/usr"

[ "${WEFT_TEST_SYSTEM_INSTALL:-}" = 1 ] || exit 0
[ ! -e /usr/bin/weft ] || fail "Weft is installed on this system already, and this test would remove it."
apt_get() {
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=120 "$@" </dev/null
}
names=(weft libweft-dev python3-weft)
names=("${names[@]:0:${#packages[@]}}")
trap 'apt_get purge "${names[@]}"; rm -rf "$scratch"' EXIT
apt_get install --no-install-recommends "${packages[@]}"
use_installation /usr
use_python /usr
apt_get purge "${names[@]}"
trap 'rm -rf "$scratch"' EXIT
left=$(cd "$scratch/root" && find usr -path '*weft*' | while read -r path; do [ ! -e "/$path" ] || echo "/$path"; done)
[ -z "$left" ] || fail "The purge left: $left"
