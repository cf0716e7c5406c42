#!/usr/bin/env bash
# usage: tools/dist/archive.sh PLATFORM|source
# Writes its archive in dist/. `./dev dist` installs what this needs.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tools/dist/platforms.sh

name=pathfind-$(sed -n 's/^project(pathfind VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)-$1
folder=$work/archives/$name

add_binaries() {
    use_platform "$1"
    build_pathfind
    local lua library
    for lua in "${luas[@]}"; do install -D "$build/bin/$lua/$module" "$folder/$lua/$module"; done
    cp "$build/bin/pathfind$exe" "$folder"
    for library in "${!licences[@]}"; do
        install -Dm644 "$sources/$library/${licences[$library]}" "$folder/licences/$library.txt"
    done
    if [[ $system == Windows ]]; then
        cp /usr/share/doc/mingw-w64-common/copyright "$folder/licences/mingw-w64.txt"
    fi
}

rm -rf "$folder" && mkdir -p dist "$folder"/{annotations/pathfind,tiled}
if [[ $1 == source ]]; then
    lua5.4 tools/amalgamate.lua dist
    cp dist/*.[ch] "$folder"
else
    add_binaries "$1"
fi
cp lua/pathfind/*.lua "$folder/annotations/pathfind"
cp tools/tiled/pathfind.mjs "$folder/tiled"
cp -r CHANGELOG.md LICENSE README.md config.ini docs examples levels "$folder"

archive=$PWD/dist/$name.zip
rm -f "$archive"
(cd "$work/archives" && zip -qr9X "$archive" "$name")
echo "wrote dist/$name.zip"
