pkg_check_modules(TILED_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL expat zlib libzstd libpcre2-8)
target_sources(pathfind_formats PRIVATE
  json.c layer_data.c layers.c object_cells.c objects.c outlines.c properties.c tiled.c tilesets.c
  tree.c world.c xml.c)
target_link_libraries(pathfind_formats PRIVATE PkgConfig::TILED_LIBRARIES)
