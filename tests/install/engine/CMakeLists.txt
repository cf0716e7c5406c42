# A user's project that takes only the search engine from an install.
cmake_minimum_required(VERSION 3.21)
project(engine C)

find_package(pathfind 0.1 REQUIRED COMPONENTS core)
add_executable(golden ../../core/golden.c)
target_include_directories(golden PRIVATE ../..)
target_link_libraries(golden PRIVATE pathfind::core)
