pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)

pathfind_library(config check_rules.c)
target_link_libraries(pathfind_config PUBLIC pathfind_support PRIVATE PkgConfig::INIH)
