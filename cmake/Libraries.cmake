# The libraries that users link: the layers of src/ in one archive, behind the public headers alone.

function(pathfind_public_library name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LAYERS;HEADERS")
  set(target pathfind_public_${name})
  list(TRANSFORM arg_LAYERS REPLACE ".+" "$<TARGET_OBJECTS:pathfind_\\0>")
  list(TRANSFORM arg_HEADERS PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_library(${target} STATIC ${arg_LAYERS})
  add_library(pathfind::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file} LINKER_LANGUAGE C PUBLIC_HEADER "${arg_HEADERS}")

  # Copies, so that a folder of src/ such as config/ cannot hide one of the user's.
  foreach(header ${arg_HEADERS})
    cmake_path(GET header FILENAME header_name)
    configure_file(${header} include/${header_name} COPYONLY)
  endforeach()
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
endfunction()

pathfind_public_library(core pathfind-core LAYERS base core
  HEADERS pathfind_base.h pathfind.h pathfind_crowd.h)
target_link_libraries(pathfind_public_core PRIVATE ${PATHFIND_SYSTEM_LIBRARIES})

set(PATHFIND_REQUIRES inih)
if(PATHFIND_EDITORS)
  list(APPEND PATHFIND_REQUIRES expat jansson zlib libzstd libpcre2-8)
endif()
pkg_check_modules(PATHFIND_NEEDS REQUIRED IMPORTED_TARGET GLOBAL ${PATHFIND_REQUIRES})

pathfind_public_library(pathfind pathfind
  LAYERS base core config level formats check
  HEADERS pathfind_base.h pathfind.h pathfind_crowd.h pathfind_level.h pathfind_check.h)
target_link_libraries(pathfind_public_pathfind PRIVATE PkgConfig::PATHFIND_NEEDS ${PATHFIND_SYSTEM_LIBRARIES})

if(PATHFIND_MODULE)
  pathfind_public_library(lua pathfind-lua LAYERS lua HEADERS pathfind_lua.h)
  target_link_libraries(pathfind_public_lua PUBLIC pathfind::pathfind)
endif()
