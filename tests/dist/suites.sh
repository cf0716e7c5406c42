#!/usr/bin/env bash
# usage: tests/dist/suites.sh PLATFORM RUNNER...
# Runs the golden hashes and the suites of the module and the tool, on the programs that
# tests/platforms.sh built. On the platform itself, RUNNER is env.
set -euo pipefail
cd "$(dirname "$0")/../.."
platform=$1 bin=build-dist/$1/bin suffix='' module=so failures=0 luas=(lua5.4 luajit)
[[ $1 != windows* ]] || suffix=.exe module=dll
[[ $1 != web ]] || luas=(lua5.4 lua5.1)
shift

# check NAME COMMAND...
check() {
    printf '%s: ' "$1"
    "${@:2}" || failures=$((failures + 1))
}

check golden "$@" "$bin/golden$suffix"

export LUA_PATH='tests/lua/?.lua;tests/cli/?.lua;?.lua'
for lua in "${luas[@]}"; do
    for suite in tests/lua/*_test.lua; do
        # These are about the build folder, or the harness's own shell.
        case $suite in */binary_* | */examples_* | */harness_*) continue ;; esac
        LUA_CPATH="$bin/$lua/?.$module" check "$lua $suite" \
            "$@" "$bin/$lua/lua$suffix" "$suite" 1
    done
done

# The tool's suites use GNU's commands, so Linux's own Lua runs them.
if [[ $(uname) == Linux && $platform != web ]]; then
    tool=$PWD/$bin/tool$suffix.sh
    printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "$@" "$PWD/$bin/pathfind$suffix")" >"$tool"
    chmod +x "$tool"
    for suite in tests/cli/*_test.lua; do
        [[ $suite == */limits_* ]] || check "$suite" lua5.4 "$suite" "$tool" # that caps memory
    done
fi
((failures == 0))
