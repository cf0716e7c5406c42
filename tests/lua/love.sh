#!/bin/sh
# usage: tests/lua/love.sh BUILD_DIR
# Packs examples/love and examples/platformer, and plays each in LÖVE, with no display. BUILD_DIR
# holds a module built for LuaJIT, and gets each game and a screenshot of it: love.png and
# platformer.png. Needs love, zip and xvfb-run.
set -eu
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."

for game in love platformer; do
    rm -f "$build/$game.love"
    (cd "examples/$game" && zip -qr "$build/$game.love" .)
    (cd "tests/lua/$game" && zip -q "$build/$game.love" conf.lua)
    # No level lies on disk there.
    (cd "$build" && timeout 120 xvfb-run -a love "$build/$game.love")
done
