#!/usr/bin/env bash
# usage: tests/dist/archive.sh PLATFORM RUNNER...
# Unpacks the platform's archive in an empty folder, and uses it on a Tiled map. tests/platforms.sh
# builds the interpreters. On the platform itself, RUNNER is env.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
platform=$1
shift

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
unzip -q "$root"/dist/pathfind-*-"$platform".zip
mv pathfind-* unpacked

# The map's layers are compressed with zstd, and its tileset is a file of its own.
mkdir 地図
cp "$root"/tests/fixtures/tiled/{zstd.tmx,stone.tsx,chest.tx} 地図
cat >game.lua <<'END'
package.cpath = "unpacked/" .. arg[1] .. (package.config:sub(1, 1) == "/" and "/?.so" or "/?.dll")
local level = assert(require("pathfind").load "地図/zstd.tmx")
assert(require("pathfind.npc").crowd(level):add(1, 2))
print(arg[1] .. " finds a route of " .. #assert(level:route(1, 2, 6, 2)) .. " steps")
END

suffix=''
[[ $platform != windows* ]] || suffix=.exe
for lua in lua5.4 luajit; do
    "$@" "$root/build-dist/$platform/bin/$lua/lua$suffix" game.lua $lua | grep 'route of 5 steps'
done
"$@" "unpacked/pathfind$suffix" check 地図 unpacked/levels --report 地図/report.html |
    grep 'checked, 0 failed'
"$@" "unpacked/pathfind$suffix" show 地図/zstd.tmx --png 地図/map.png
[[ -s 地図/report.html && -s 地図/map.png ]]
