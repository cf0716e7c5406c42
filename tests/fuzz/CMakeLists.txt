# A fuzz target, with its seeds in seeds/NAME. Every build replays them as a test. With
# PATHFIND_FUZZ, the same program is a libFuzzer one: give it a folder to fill, then the seeds.
function(pathfind_fuzzer name source)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_exercise)
  if(PATHFIND_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
  endif()
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${seeds})
endfunction()

# A target that reads its input as the level file named.
function(pathfind_level_fuzzer name file)
  pathfind_fuzzer(${name} level_fuzzer.c)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZED_FILE="${file}")
endfunction()

add_library(fuzz_exercise STATIC exercise.c)
target_include_directories(fuzz_exercise PUBLIC ..)
target_link_libraries(fuzz_exercise PUBLIC pathfind_check)

add_library(fuzz_replay STATIC replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_exercise)

pathfind_fuzzer(api api_fuzzer.c)
target_link_libraries(fuzz_api PRIVATE core_helpers)
pathfind_fuzzer(crowd api_fuzzer.c)
target_compile_definitions(fuzz_crowd PRIVATE FUZZES_CROWD)
target_link_libraries(fuzz_crowd PRIVATE core_helpers)
pathfind_fuzzer(config config_fuzzer.c)
pathfind_level_fuzzer(text level.txt)
if(PATHFIND_EDITORS)
  pathfind_level_fuzzer(tmx level.tmx)
  pathfind_level_fuzzer(tmj level.tmj)
  pathfind_level_fuzzer(ldtk level.ldtk)
endif()
