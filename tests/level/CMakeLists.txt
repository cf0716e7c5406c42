pathfind_suite(map pathfind_level)
