# How every target of ours is compiled.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(MSVC)
  add_compile_options(/utf-8 $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  # Fused multiply-adds would round differently from one processor to the next.
  add_compile_options(-Wall -Wextra -ffp-contract=off)
  set(PATHFIND_SYSTEM_LIBRARIES m)
endif()
if(APPLE)
  list(APPEND PATHFIND_SYSTEM_LIBRARIES iconv)
endif()
# GCC for Windows may save an AVX vector on a stack that is not aligned for one (its bug 54412).
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wa,-muse-unaligned-vector-move)
endif()
if(MINGW)
  add_link_options(-static-libgcc) # or a game would need that DLL too
endif()
if(PATHFIND_SANITIZE)
  add_compile_options(-fsanitize=${PATHFIND_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${PATHFIND_SANITIZE})
endif()
if(PATHFIND_FUZZ)
  # Clang counts `items + count` of an empty array, NULL + 0, as an overflow. C2y defines it.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
endif()

function(pathfind_strict target)
  if(MSVC)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    -Wformat=2 -Wundef -Wvla -Wwrite-strings $<$<BOOL:${PATHFIND_STRICT}>:-Werror>)
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wno-float-conversion) # its own isnan sets this off
  elseif(CMAKE_C_COMPILER_ID MATCHES Clang) # newer ones hold C's enumerators to the rules of C++
    target_compile_options(${target} PRIVATE -Wno-enum-enum-conversion -Wno-enum-float-conversion)
  endif()
endfunction()

# One layer of src/. Each is a library of its own, so that a call the wrong way fails to link.
function(pathfind_library layer)
  add_library(pathfind_${layer} STATIC ${ARGN})
  target_include_directories(pathfind_${layer} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  pathfind_strict(pathfind_${layer})
endfunction()
