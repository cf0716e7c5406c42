# A user's project. It takes pathfind from the folder SUBDIRECTORY, from the git URL REPOSITORY, or
# else from an install.
cmake_minimum_required(VERSION 3.21)
project(game C)
enable_testing()

if(SUBDIRECTORY)
  add_subdirectory(${SUBDIRECTORY} pathfind)
elseif(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(pathfind GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(pathfind)
else()
  find_package(pathfind 0.1 REQUIRED)
endif()

add_executable(route route.c)
target_link_libraries(route PRIVATE pathfind::pathfind)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4)
add_executable(host ../../../examples/host.c)
target_link_libraries(host PRIVATE pathfind::lua PkgConfig::LUA)
