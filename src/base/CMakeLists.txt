pathfind_library(base
  arena.c choice.c error.c index.c memory.c number.c os.c path.c status.c text.c words.c)
target_link_libraries(pathfind_base PUBLIC m)
