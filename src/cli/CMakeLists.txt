if(NOT PATHFIND_TOOL)
  return()
endif()

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(pathfind_tool
  baseline.c baseline_file.c each_level.c escape.c file_lines.c help.c inputs.c inventory.c
  journey.c json.c level_file.c main.c memory.c options.c print.c progress.c request.c run.c terms.c
  watch.c
  commands/check.c commands/info.c commands/route.c commands/show.c
  picture/canvas.c picture/drawing.c picture/font.c picture/icons.c picture/layout.c
  picture/scene.c picture/symbols.c picture/terminal.c
  report/excerpt.c report/github.c report/html.c report/info.c report/json.c report/junit.c
  report/text.c report/wording.c)

# This part of base is the tool's alone, so that the library needs no threads.
target_sources(pathfind_tool PRIVATE ../base/os_tool.c)

target_link_libraries(pathfind_tool PRIVATE
  pathfind_check PkgConfig::JANSSON PkgConfig::PNG Threads::Threads ZLIB::ZLIB m)
set_target_properties(pathfind_tool PROPERTIES
  OUTPUT_NAME pathfind RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
pathfind_strict(pathfind_tool)
