# shellcheck shell=bash
# How to build for each platform, and run what was built. Source this from the project's root.
# Everything is downloaded and built once, into build-dist/.
set -euo pipefail

work=$PWD/build-dist
sources=$work/sources
luas=(luajit lua5.4)

# Debian's source package of each library that is linked in, and its licence there.
declare -A licences=([expat]=COPYING [jansson]=LICENSE [libinih]=LICENSE.txt [libpng1.6]=LICENSE
    [libzstd]=LICENSE [pcre2]=LICENCE [zlib]=LICENSE)

refuse() {
    echo "dist: $*" >&2
    exit 2
}

# from_conda NAME VERSION: installs a package of conda-forge as $work/NAME.
from_conda() {
    [[ -d $work/$1/conda-meta ]] || micromamba create -qy -p "$work/$1" -c conda-forge "$1=$2"
}

# With CentOS 7's C library, so that the binaries run on any later Linux.
use_linux() {
    from_conda "sysroot_linux-$2" 2.17
    system=Linux sysroot=$work/sysroot_linux-$2/$1-conda-linux-gnu/sysroot ar=$1-linux-gnu-ar
    cc=("$1-linux-gnu-gcc" "--sysroot=$sysroot" "-B$sysroot/usr/lib64" "-L$sysroot/lib64" -nostdinc
        "-isystem$("$1-linux-gnu-gcc" -print-file-name=include)" "-isystem$sysroot/usr/include")
    cc+=(-D__NO_STRING_INLINES) # its macros are older than the compiler's own
    # With an empty cache of its own, the loader finds that C library and nothing else.
    touch "$sysroot/etc/ld.so.cache"
    runner=("qemu-$1" -L "$sysroot")
}

use_macos() {
    from_conda zig 0.15
    export MACOSX_DEPLOYMENT_TARGET=$2
    system=Darwin ar=llvm-ar cc=("$work/zig/bin/zig" cc -target "$1-macos.$2")
    cc+=(-DPF_MOST_LANES=4) # zig's runtime library cannot say whether the CPU has AVX
}

# LuaJIT has no port to WebAssembly, so love.js has plain Lua 5.1.
use_web() {
    system=Emscripten cc=(emcc) ar=emar runner=(node) luas=(lua5.1 lua5.4)
    CMAKE_TOOLCHAIN_FILE=$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake
    export CMAKE_TOOLCHAIN_FILE
    export NODE_PATH=/usr/share/nodejs # Debian's emcc needs it, if node is not Debian's
}

# use_platform NAME: sets the variables that say how to build for it. `runner` is the command that
# runs its programs here, and is empty if none can.
# shellcheck disable=SC2034
use_platform() {
    platform=$1 build=$work/$1 prefix=$work/$1/prefix runner=() exe='' module=pathfind.so
    case $platform in
    linux-x86_64) use_linux x86_64 64 ;;
    linux-aarch64) use_linux aarch64 aarch64 ;;
    macos-arm64) use_macos aarch64 11.0 ;;
    macos-x86_64) use_macos x86_64 10.13 ;;
    windows-x86_64)
        system=Windows cc=(x86_64-w64-mingw32-gcc) ar=x86_64-w64-mingw32-ar
        runner=(wine) exe=.exe module=pathfind.dll
        ;;
    web) use_web ;;
    *) refuse "there is no platform '$platform'" ;;
    esac
}

# fetch_sources PACKAGE...: from the mirror that apt already uses, with lists of its own to leave
# apt's settings alone.
fetch_sources() (
    mkdir -p "$sources" "$work"/apt/{lists/partial,none} && cd "$work/apt"
    local key=/usr/share/keyrings/debian-archive-keyring.gpg package
    apt-get indextargets --format "deb-src [signed-by=$key] \$(REPO_URI) \$(RELEASE) main" \
        'Origin: Debian' 'Component: main' | sort -u >sources.list
    [[ -s sources.list ]] || refuse "apt knows no mirror of Debian; run apt-get update"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Cache=$PWD"
        -o "Dir::Etc::SourceParts=$PWD/none" -o "Dir::State::Lists=$PWD/lists")
    "${apt[@]}" update
    for package; do
        rm -rf download && mkdir download && (cd download && "${apt[@]}" source "$package" >/dev/null)
        mv download/*/ "$sources/$package"
    done
)

# cross_configure SOURCE_FOLDER BUILD_FOLDER [OPTION...]
cross_configure() {
    PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH='' cmake -S "$1" -B "$2" -G Ninja \
        -Wno-dev --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_SYSTEM_NAME="$system" -DCMAKE_C_COMPILER="$(IFS=';' && echo "${cc[*]}")" \
        -DCMAKE_AR="$(command -v "$ar")" -DCMAKE_RANLIB="$(command -v "${ar%ar}ranlib")" \
        -DCMAKE_INSTALL_NAME_TOOL=true -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_PREFIX_PATH="$prefix" "${@:3}" >/dev/null
}

# On Windows it is lua51.dll, as in LÖVE.
build_luajit() (
    rm -rf "$build/luajit" && cp -r "$sources/luajit" "$build" && cd "$build/luajit/src"
    # Neither zig nor an old glibc can link its use of the system's unwinder.
    local library=libluajit.a mode=static flags=-DLUAJIT_NO_UNWIND
    [[ $system != Windows ]] || library=lua51.dll mode=dynamic flags=''
    make -s -j "${CMAKE_BUILD_PARALLEL_LEVEL:-1}" HOST_CC=gcc CC="${cc[*]}" TARGET_SYS="$system" \
        TARGET_AR="$ar rcs" TARGET_STRIP=true BUILDMODE=$mode CCDEBUG="-w $flags" E=@: "$library"
    install -Dm644 -t "$prefix/include/luajit" lua.h luaconf.h lauxlib.h lualib.h luajit.h
    case $system in
    Windows) cp lua51.dll "$prefix/bin" && cp libluajit-5.1.dll.a "$prefix/lib/liblua51.dll.a" ;;
    Linux) llvm-objcopy --remove-section=.eh_frame libluajit.a "$prefix/lib/liblua51.a" ;;
    Darwin) cp libluajit.a "$prefix/lib/liblua51.a" ;;
    esac
)

# Fills $prefix with the libraries and each Lua.
build_libraries() {
    local package missing=()
    for package in "${!licences[@]}" "${luas[@]}"; do
        [[ -d $sources/$package ]] || missing+=("$package")
    done
    ((${#missing[@]} == 0)) || fetch_sources "${missing[@]}"
    cross_configure tools/dist/libraries "$build/libraries" -DSOURCES="$sources"
    cmake --build "$build/libraries" --target install
    compgen -G "$prefix/lib/liblua51.*" >/dev/null || build_luajit
}

# Puts the tool in $build/bin, with a folder for the module of each Lua.
build_pathfind() {
    build_libraries
    local lua
    for lua in "${luas[@]}"; do
        cross_configure . "$build/pathfind" -DPATHFIND_LUA="$lua" -DPATHFIND_STRICT=ON \
            -DCMAKE_{EXE,MODULE}_LINKER_FLAGS="-s -L$prefix/lib"
        cmake --build "$build/pathfind"
        install -D "$build/pathfind/$module" "$build/bin/$lua/$module"
    done
    cp "$build/pathfind/pathfind$exe" "$build/bin"
}
