# Builds what the archives link in, and the Lua that tests them, for any platform. SOURCES is the
# folder of Debian's source packages. It installs libraries, headers and pkg-config files.
cmake_minimum_required(VERSION 3.21)
project(pathfind_libraries LANGUAGES C)

set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_DEFAULT_CMP0063 NEW) # so that expat and jansson hide their symbols too
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # and obey the variables below
set(CMAKE_INSTALL_LIBDIR lib)
set(CMAKE_INSTALL_MESSAGE NEVER)
add_compile_options(-w)
if(APPLE)
  add_compile_options(-fno-define-target-os-macros) # or zlib and libpng assume Mac OS 9
endif()

function(install_pc name folder library)
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.pc "Name: ${name}\nDescription:\nVersion:\n"
       "Cflags: -I\${pcfiledir}/../../${folder}\nLibs: -L\${pcfiledir}/.. -l${library}\n")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

# library(NAME PKG_CONFIG_NAME FOLDER [SHARED] [INCLUDE DIR] SOURCES GLOB... [EXCEPT REGEX]
#         HEADERS FILE... [DEFINE MACRO...])
function(library name pc_name folder)
  cmake_parse_arguments(PARSE_ARGV 3 arg SHARED "EXCEPT;INCLUDE" "SOURCES;HEADERS;DEFINE")
  list(TRANSFORM arg_SOURCES PREPEND ${SOURCES}/${folder}/)
  list(TRANSFORM arg_HEADERS PREPEND ${SOURCES}/${folder}/ REGEX "^[^/]")
  file(GLOB files ${arg_SOURCES})
  list(FILTER files EXCLUDE REGEX "/(${arg_EXCEPT})\\.c$")
  set(BUILD_SHARED_LIBS ${arg_SHARED})
  add_library(${name} ${files})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINE})
  target_include_directories(${name} PUBLIC ${SOURCES}/${folder} ${PROJECT_BINARY_DIR})
  install(TARGETS ${name})
  install(FILES ${arg_HEADERS} DESTINATION include/${arg_INCLUDE})
  install_pc(${pc_name} include/${arg_INCLUDE} ${name})
endfunction()

# ---- Linked in ----

library(inih inih libinih SOURCES ini.c HEADERS ini.h DEFINE INI_API=)
library(z zlib zlib SOURCES *.c EXCEPT gz[a-z]+ HEADERS zlib.h zconf.h)
library(zstd libzstd libzstd/lib SOURCES common/*.c decompress/*.c HEADERS zstd.h zstd_errors.h
        DEFINE ZSTD_DISABLE_ASM ZSTD_TRACE=0 ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE=)

configure_file(${SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt pnglibconf.h COPYONLY)
library(png libpng libpng1.6 SOURCES png*.c EXCEPT pngtest
        HEADERS png.h pngconf.h ${PROJECT_BINARY_DIR}/pnglibconf.h DEFINE PNG_ARM_NEON_OPT=0)
target_link_libraries(png PRIVATE z)

set(pcre2 ${SOURCES}/pcre2/src)
file(READ ${pcre2}/pcre2.h.generic text)
file(CONFIGURE OUTPUT pcre2.h CONTENT "#define PCRE2_STATIC\n${text}" @ONLY)
configure_file(${pcre2}/config.h.generic pcre2/config.h COPYONLY)
configure_file(${pcre2}/pcre2_chartables.c.dist pcre2/pcre2_chartables.c COPYONLY)
library(pcre2-8 libpcre2-8 pcre2/src SOURCES pcre2_*.c HEADERS ${PROJECT_BINARY_DIR}/pcre2.h
        EXCEPT "pcre2_(dftables|fuzzsupport|jit_match|jit_misc|jit_test|printint|ucptables)"
        DEFINE HAVE_CONFIG_H HAVE_MEMMOVE PCRE2_CODE_UNIT_WIDTH=8 PCRE2_STATIC SUPPORT_UNICODE)
target_sources(pcre2-8 PRIVATE ${PROJECT_BINARY_DIR}/pcre2/pcre2_chartables.c)
target_include_directories(pcre2-8 PRIVATE ${PROJECT_BINARY_DIR}/pcre2)

# These two must test the system, which their own builds do.
foreach(part BUILD_DOCS BUILD_EXAMPLES BUILD_TESTS BUILD_TOOLS SHARED_LIBS)
  set(EXPAT_${part} OFF)
endforeach()
add_subdirectory(${SOURCES}/expat/expat expat)
# Debian's patches compare this macro with 1, as expat's other build system defines it.
file(READ ${PROJECT_BINARY_DIR}/expat/expat_config.h text)
string(REPLACE "#define XML_DTD\n" "#define XML_DTD 1\n" text "${text}")
file(WRITE ${PROJECT_BINARY_DIR}/expat/expat_config.h "${text}")

set(JANSSON_BUILD_DOCS OFF)
set(JANSSON_EXAMPLES OFF)
set(JANSSON_WITHOUT_TESTS ON)
add_subdirectory(${SOURCES}/jansson jansson)

# macOS has iconv, but zig lacks the stub that says so to the linker.
if(APPLE)
  install(FILES libiconv.tbd DESTINATION lib)
endif()

# ---- Lua, which is not shipped ----

# A module for Windows names the DLL that it takes Lua from: lua54.dll.
set(CMAKE_SHARED_LIBRARY_PREFIX "")
set(CMAKE_C_VISIBILITY_PRESET default)

function(lua_library name package)
  set(multiarch ${PROJECT_BINARY_DIR}/${package}-deb-multiarch.h) # Debian's luaconf.h needs it
  file(CONFIGURE OUTPUT ${multiarch} CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")
  library(${name} ${package} ${package}/src INCLUDE ${package} SOURCES l*.c EXCEPT luac? ${ARGN}
          HEADERS lua.h luaconf.h lauxlib.h lualib.h ${multiarch})
endfunction()

if(EMSCRIPTEN)
  lua_library(lua51 lua5.1)
  lua_library(lua54 lua5.4)
elseif(WIN32)
  lua_library(lua54 lua5.4 SHARED DEFINE LUA_BUILD_AS_DLL)
else()
  lua_library(lua54 lua5.4 DEFINE LUA_USE_POSIX LUA_USE_DLOPEN)
endif()
install_pc(luajit include/luajit lua51) # platforms.sh builds it, with its own Makefile
