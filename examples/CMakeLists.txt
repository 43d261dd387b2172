add_subdirectory(heat)
