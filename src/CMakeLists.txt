add_subdirectory(core)
add_subdirectory(support)
add_subdirectory(lua)
