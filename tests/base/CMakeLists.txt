pathfind_suite(base pathfind_base)
pathfind_suite(path pathfind_base)
pathfind_suite(number pathfind_base)
