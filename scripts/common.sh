# shellcheck shell=bash
# Set-up that the scripts share. It writes only to standard error, so that a command's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${WEFT_BUILD_DIR:-$root/build}")
jobs=${WEFT_JOBS:-$(nproc)}

# install_packages LIST...: installs what scripts/packages-LIST.txt names and the system lacks.
install_packages() {
  local list package wanted=() missing=() as_root=()
  for list in "$@"; do
    mapfile -t -O "${#wanted[@]}" wanted < <(grep -v -E '^\s*(#|$)' "$root/scripts/packages-$list.txt")
  done
  if ! command -v dpkg-query >/dev/null; then
    [ -f "$build/build.ninja" ] || echo "Not a Debian system. Install its equivalents of: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -q </dev/null >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -q -y --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" </dev/null >&2
}

# configure [CMAKE_ARGUMENT...]
configure() {
  local generator=(-G Ninja)
  [ ! -f "$build/CMakeCache.txt" ] || generator=()
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@" </dev/null >&2
}

# compile [TARGET...]: everything by default.
compile() {
  cmake --build "$build" --parallel "$jobs" --target "${@:-all}" </dev/null |
    sed -u -E '/ninja: no work to do|Re-checking globbed directories/d' >&2
}

# compile_command: builds `weft` and all that is installed with it. A new build folder leaves the tests out.
compile_command() {
  [ -f "$build/build.ninja" ] || [ -f "$build/Makefile" ] || configure -DWEFT_TESTS=OFF -DWEFT_BENCHMARKS=OFF
  compile weft
}
