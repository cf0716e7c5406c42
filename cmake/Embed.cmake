# Files that are built into a program, as C23's #embed would do it.
#
#   pathfind_embed(TARGET NAME FILE...)
#
# writes the files' bytes, one file after another, to NAME.inc on the target's include path:
#
#   static const unsigned char TEXT[] = {
#   #include "NAME.inc"
#   };
#
# It is a list of numbers with no final NUL, as MSVC limits the length of a string literal. The build
# makes it by running this file as a script.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(pathfind_embed target name)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    add_custom_command(OUTPUT ${folder}/${name}.inc
      COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DOUTPUT=${folder}/${name}.inc
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.inc)
    target_include_directories(${target} PRIVATE ${folder})
  endfunction()
  return()
endif()

set(numbers "")
string(REPEAT "." 40 line)
foreach(file IN LISTS FILES)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  string(APPEND numbers "${bytes}\n")
endforeach()
file(WRITE ${OUTPUT} "${numbers}")
