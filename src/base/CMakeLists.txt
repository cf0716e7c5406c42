pathfind_library(base
  error.c index.c memory.c path.c text.c $<IF:$<PLATFORM_ID:Windows>,os_windows.c,os_posix.c>)
target_link_libraries(pathfind_base PUBLIC m)
