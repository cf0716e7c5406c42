pathfind_library(core memory.c status.c)
