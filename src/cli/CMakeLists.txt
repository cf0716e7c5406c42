if(NOT PATHFIND_TOOL)
  return()
endif()

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
find_package(ZLIB REQUIRED)

add_executable(pathfind_tool
  baseline.c canvas.c check.c info.c json.c level_file.c main.c memory.c output.c page_drawing.c
  picture.c report.c report_ci.c report_html.c run.c shapes.c show.c view.c
  init/draft.c init/init.c init/links.c init/selectors.c init/tiles.c)

# The page's scripts share one scope, and each uses only those before it.
pathfind_embed(pathfind_tool page_markup page/page.html)
pathfind_embed(pathfind_tool page_style page/page.css)
pathfind_embed(pathfind_tool page_script
  page/report.js page/address.js page/drawing.js page/paint.js page/viewport.js page/level_view.js
  page/world_layout.js page/world_view.js page/panels.js page/main.js)

target_link_libraries(pathfind_tool PRIVATE
  pathfind_check PkgConfig::JANSSON PkgConfig::PNG pathfind_os_tool ZLIB::ZLIB)
set_target_properties(pathfind_tool PROPERTIES
  OUTPUT_NAME pathfind RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
pathfind_strict(pathfind_tool)
