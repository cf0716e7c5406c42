pathfind_library(formats formats.c other_files.c common/loader.c
  text/ambiguities.c text/characters.c text/numbers.c text/text.c)
target_link_libraries(pathfind_formats PUBLIC pathfind_level)

if(PATHFIND_EDITORS)
  pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
  target_sources(pathfind_formats PRIVATE common/json.c
    ldtk/definitions.c ldtk/layers.c ldtk/ldtk.c)
  target_link_libraries(pathfind_formats PUBLIC PkgConfig::JANSSON)
  target_compile_definitions(pathfind_formats PUBLIC PATHFIND_EDITORS)
  add_subdirectory(tiled)
endif()
