pkg_check_modules(TILED_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL expat zlib libzstd)
target_sources(pathfind_formats PRIVATE
  base64.c cover.c csv.c decode.c fences.c files.c json.c json_layers.c json_values.c layers.c
  node.c objects.c outline.c properties.c sti.c tiled.c tiles.c tileset.c tilesets.c
  trace.c xml.c)
target_link_libraries(pathfind_formats PRIVATE PkgConfig::TILED_LIBRARIES)
