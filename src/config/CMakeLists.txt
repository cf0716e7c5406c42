pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)

pathfind_library(config
  check_rules.c check_settings.c config.c document.c fallbacks.c ini.c selector.c side_view.c
  tiles.c value.c)
target_link_libraries(pathfind_config PUBLIC pathfind_core PRIVATE PkgConfig::INIH)
