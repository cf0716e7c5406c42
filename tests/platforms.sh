#!/usr/bin/env bash
# Builds the C library with each compiler, and runs the golden hash and a user's program on each
# platform. `./dev platforms` installs what this needs.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/build-platforms
inih=$work/inih

# Debian has no inih for Windows, so each platform compiles Debian's source package. The lists are
# private, to leave the system's apt settings alone.
fetch_inih() (
    mkdir -p "$inih/lists/partial" && cd "$inih"
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
        sort -u >sources.list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$inih/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$inih/lists" -o "Dir::Cache=$inih")
    "${apt[@]}" update
    "${apt[@]}" source --download-only libinih
    printf 'Name: inih\nDescription:\nVersion: 0\nCflags: -I%q\n' "$inih" >inih.pc
    tar -xf libinih_*.orig.tar.gz --strip-components=1
)

# platform NAME SYSTEM COMPILER [EMULATOR...]
platform() {
    local build=$work/$1 system=$2 compiler=$3 emulator=("${@:4}") source
    printf '\n== %s\n' "$1"
    PKG_CONFIG_LIBDIR=$inih cmake -S . -B "$build" --log-level=WARNING -DPATHFIND_STRICT=ON \
        -DCMAKE_SYSTEM_NAME="$system" -DCMAKE_C_COMPILER="$compiler" \
        -DPATHFIND_EDITORS=OFF -DPATHFIND_MODULE=OFF
    cmake --build "$build"
    for source in tests/core/golden.c tests/install/game/route.c; do
        "$compiler" -std=c11 -O2 -static -Isrc -Itests -o "$build/$(basename "$source" .c).exe" \
            "$source" "$build/libpathfind.a" "$inih/ini.c" -lm
    done
    "${emulator[@]}" "$build/golden.exe"
    "${emulator[@]}" "$build/route.exe" | grep 'ok: 6 steps, cost 6.83'
}

[[ -f $inih/ini.c ]] || fetch_inih
platform gcc Linux gcc
platform clang Linux clang
platform aarch64 Linux aarch64-linux-gnu-gcc qemu-aarch64
platform windows Windows x86_64-w64-mingw32-gcc \
    env WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= wine
