pathfind_library(formats)
target_link_libraries(pathfind_formats PUBLIC pathfind_level)

if(PATHFIND_EDITORS)
  pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
  target_sources(pathfind_formats PRIVATE json.c)
  target_link_libraries(pathfind_formats PUBLIC PkgConfig::JANSSON)
  target_compile_definitions(pathfind_formats PUBLIC PATHFIND_EDITORS)
endif()
