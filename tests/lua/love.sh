#!/bin/sh
# usage: tests/lua/love.sh BUILD_DIR
# Packs examples/love and plays it in LÖVE, with no display. BUILD_DIR holds a module built for
# LuaJIT, and gets game.love and a screenshot, love.png. Needs love, zip and xvfb-run.
set -eu
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."

rm -f "$build/game.love"
(cd examples/love && zip -qr "$build/game.love" .)
(cd lua && zip -q "$build/game.love" pathfind/npc.lua)
(cd tests/lua/love && zip -q "$build/game.love" conf.lua)

cd "$build" # where no level lies on disk
timeout 120 xvfb-run -a love "$build/game.love"
