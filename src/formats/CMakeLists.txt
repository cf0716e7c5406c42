pathfind_library(formats configs.c detect.c load.c loader.c maps.c
  text/characters.c text/doubts.c text/glyphs.c text/maze.c text/movingai.c text/numbers.c
  text/scanner.c text/text.c text/tokens.c)
target_link_libraries(pathfind_formats PUBLIC pathfind_level)

if(PATHFIND_EDITORS)
  pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
  target_sources(pathfind_formats PRIVATE json.c)
  target_link_libraries(pathfind_formats PUBLIC PkgConfig::JANSSON)
  add_subdirectory(tiled)
endif()
