pathfind_suite(base pathfind_base)
pathfind_suite(path pathfind_base)
pathfind_suite(number pathfind_base)
pathfind_suite(os pathfind_os_tool)
