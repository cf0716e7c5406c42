pathfind_suite(map pathfind_level)
pathfind_suite(geometry pathfind_level)
