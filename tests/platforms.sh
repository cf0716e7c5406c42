#!/usr/bin/env bash
# usage: tests/platforms.sh archive|suites PLATFORM
# Builds the platform's test programs, and has that script of tests/dist run them, if this machine
# can. `./dev dist` and `./dev platforms` install what this needs.
set -euo pipefail
cd "$(dirname "$0")/.."
. tools/dist/platforms.sh

build_test_programs() {
    local lua options=(-std=c11 -O2 -Isrc -Itests) host_options=(-rdynamic -ldl)
    [[ $system != Darwin ]] || options+=("-L$prefix/lib" -liconv)
    "${cc[@]}" "${options[@]}" tests/core/golden.c "$build/pathfind/libpathfind-core.a" -lm \
        -o "$build/bin/golden$exe"
    if [[ $system == Windows ]]; then
        cp "$prefix/bin/lua51.dll" "$build/bin/luajit"
        cp "$prefix/bin/lua54.dll" "$build/bin/lua5.4"
        "${ar%ar}windres" src/base/os_tool.rc "$build/manifest.o" # so that io.open takes UTF-8
        host_options=("$build/manifest.o")
    fi
    for lua in "${luas[@]}"; do
        # shellcheck disable=SC2046
        "${cc[@]}" "${options[@]}" tests/lua/host.c -o "$build/bin/$lua/lua$exe" \
            $(pkg-config --cflags --libs "$prefix/lib/pkgconfig/$lua.pc") "${host_options[@]}" -lm
    done
}

# There is no module to load: the one source file is linked into each program.
build_web_programs() {
    build_libraries
    lua5.4 tools/amalgamate.lua "$build"
    echo 'Module.preRun = () => Object.assign(ENV, process.env);' >"$build/environment.js"
    # Later versions of Emscripten give a program no more stack than this.
    local lua libraries link=(-O2 -Isrc -Itests -sTOTAL_STACK=65536 -sSTACK_OVERFLOW_CHECK=2
        -sALLOW_MEMORY_GROWTH -sNODERAWFS -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0)
    for lua in "${luas[@]}"; do
        mkdir -p "$build/bin/$lua"
        read -ra libraries < <(PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig pkg-config --cflags --libs \
            "$lua" inih expat jansson zlib libzstd libpcre2-8)
        "${cc[@]}" -O3 -msimd128 -Wall -Wextra -Werror -DPATHFIND_EDITORS \
            -I"$prefix/include"{,/"$lua"} -c "$build/pathfind.c" -o "$build/pathfind.o"
        "${cc[@]}" "${link[@]}" --pre-js "$build/environment.js" tests/lua/host.c \
            "$build/pathfind.o" "${libraries[@]}" -o "$build/bin/$lua/lua"
    done
    "${cc[@]}" "${link[@]}" tests/core/golden.c "$build/pathfind.o" "${libraries[@]}" \
        -o "$build/bin/golden"
}

start_wine() {
    WINEPREFIX=$(mktemp -d) # not in the checkout, as it holds a link to /
    export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
    trap 'wineserver --kill; rm -rf "$WINEPREFIX"' EXIT
    wineserver --persistent
    wine wineboot --init >/dev/null 2>&1
}

printf '\n== %s\n' "$2"
use_platform "$2"
if [[ $platform == web ]]; then
    build_web_programs
    exec tests/dist/suites.sh web "${runner[@]}"
fi
build_pathfind
build_test_programs
LUA_PATH_5_4='tests/lua/?.lua' lua5.4 tests/dist/linking_test.lua "$system" \
    "$build/bin/pathfind$exe" "$build"/bin/*/"$module"
if ((${#runner[@]} == 0)); then
    echo "It builds, and cannot be run here."
    exit
fi
[[ $system != Windows ]] || start_wine
"tests/dist/$1.sh" "$platform" "${runner[@]}"
