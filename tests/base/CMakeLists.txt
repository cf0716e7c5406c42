pathfind_suite(base pathfind_base)
pathfind_suite(path pathfind_base)
pathfind_suite(number pathfind_base)

find_package(Threads REQUIRED)
pathfind_suite(os pathfind_base Threads::Threads)
target_sources(base_os_test PRIVATE ${PROJECT_SOURCE_DIR}/src/base/os_tool.c)
