cmake_minimum_required(VERSION 3.21)
project(pathfind VERSION 0.1.0 LANGUAGES C DESCRIPTION "Tile-map pathfinding for Lua games")

option(PATHFIND_EDITORS "Read Tiled and LDtk files (needs expat, jansson, zlib and zstd)" ON)
option(PATHFIND_MODULE "Build the Lua module" ON)
option(PATHFIND_TOOL "Build the level tool (needs jansson and libpng)" ${PATHFIND_EDITORS})
option(PATHFIND_TESTS "Build the tests, examples and benchmark (needs cmocka)" OFF)
option(PATHFIND_STRICT "Treat the strict type warnings on src/ as errors" OFF)
option(PATHFIND_FUZZ "Build tests/fuzz with libFuzzer (needs clang and PATHFIND_TESTS)" OFF)
set(PATHFIND_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

find_package(PkgConfig REQUIRED)
include(cmake/Targets.cmake)
add_subdirectory(src)

if(PATHFIND_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
