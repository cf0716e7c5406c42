pathfind_library(support arena.c choice.c error.c index.c number.c os.c path.c text.c words.c)
target_link_libraries(pathfind_support PUBLIC pathfind_core)
