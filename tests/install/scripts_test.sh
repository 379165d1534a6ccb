#!/bin/bash
# Runs scripts/weft with stand-ins for the system's tools, and checks what it asks of them.
set -euo pipefail

scripts=$(realpath "$(dirname "$0")/../../scripts")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir tools build

# stand_in PATH: makes a program that logs its call and then runs the lines on standard input.
stand_in() {
  { printf '#!/bin/bash\necho "%s $*" >>%q\n' "${1##*/}" "$scratch/calls" && cat; } >"$1"
  chmod +x "$1"
}
stand_in tools/dpkg-query <<'END'
[[ " $ABSENT " != *" ${*: -1} "* ]] && echo "ii "
END
stand_in tools/id <<'END'
echo "$USER_ID"
END
stand_in tools/cmake <<'END'
echo chatter; exit "${CMAKE_STATUS:-0}"
END
stand_in tools/sudo <<<'"$@"'
stand_in tools/apt-get <<<'echo chatter'
stand_in build/weft <<<'echo result'

# run VARIABLE=VALUE...: leaves the calls in `calls`, and prints standard output.
run() {
  rm -f calls
  env PATH="$scratch/tools:$PATH" WEFT_BUILD_DIR=build "$@" "$scripts/weft" run lomonosov 2>/dev/null
}
called() { grep -q -E "$1" calls; }
fail() { echo "$1" && cat calls && exit 1; }

[ "$(run USER_ID=1000 ABSENT="cmake libtbb-dev")" = result ] || fail "Set-up must stay off standard output."
called '^sudo .*apt-get install .* cmake libtbb-dev$' || fail "A user installs what is missing through sudo."
called '^weft run lomonosov$' || fail "The arguments must reach weft."

run USER_ID=0 ABSENT=g++ >/dev/null
if called '^sudo' || ! called '^apt-get install .* g\+\+$'; then fail "Root installs without sudo."; fi

run USER_ID=1000 ABSENT= >/dev/null
if called 'apt-get'; then fail "Nothing is missing, so nothing must be installed."; fi

touch build/build.ninja
if run USER_ID=0 ABSENT= CMAKE_STATUS=1 || called '^weft'; then fail "A failed build must not run an old command."; fi
