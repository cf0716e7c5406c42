#!/usr/bin/env bash
# Builds the C library with each compiler, and runs the golden hash and a user's program on each
# platform. `./dev platforms` installs what this needs.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/build-platforms
arm_root=$work/arm64-root

# With lists of its own, to leave the system's apt settings alone.
fetch_arm_inih() (
    mkdir -p "$arm_root/lists/partial" && cd "$arm_root"
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State::Lists=$arm_root/lists" -o "Dir::Cache=$arm_root")
    "${apt[@]}" update || true # a source may have nothing for arm64
    "${apt[@]}" download libinih-dev
    dpkg-deb --extract libinih-dev_*.deb .
)

# platform NAME SYSTEM COMPILER [EMULATOR...]: builds the library, and checks the hash.
platform() {
    build=$work/$1 compiler=$3 emulator=("${@:4}")
    printf '\n== %s\n' "$1"
    # inih's header is the same everywhere, but a cross compiler must not see the rest of ours.
    cmake -S . -B "$build" --log-level=WARNING -DCMAKE_SYSTEM_NAME="$2" \
        -DCMAKE_C_COMPILER="$compiler" -DCMAKE_C_FLAGS="-I'$arm_root/usr/include'" \
        -DPATHFIND_STRICT=ON -DPATHFIND_EDITORS=OFF -DPATHFIND_MODULE=OFF
    cmake --build "$build"
    run tests/core/golden.c
}

# run SOURCE [LINKER_OPTION...]: on the latest platform.
run() {
    local program
    program=$build/$(basename "$1" .c).exe
    "$compiler" -std=c11 -O2 -static -Isrc -Itests -o "$program" "$1" "$build/libpathfind.a" \
        "${@:2}" -lm
    "${emulator[@]}" "$program"
}

read_and_route() {
    run tests/install/game/route.c "$@" -linih | grep 'ok: 6 steps, cost 6.83'
}

[[ -d $arm_root/usr ]] || fetch_arm_inih

platform gcc Linux gcc
read_and_route

platform clang Linux clang
read_and_route

platform aarch64 Linux aarch64-linux-gnu-gcc qemu-aarch64
read_and_route -L"$arm_root/usr/lib/aarch64-linux-gnu"

# Debian has no inih for Windows, so the readers are compiled but not run.
wine_prefix=$(mktemp -d) # not in the checkout, as it holds a link to /
trap 'rm -rf "$wine_prefix"' EXIT
platform windows Windows x86_64-w64-mingw32-gcc \
    env WINEPREFIX="$wine_prefix" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= wine
