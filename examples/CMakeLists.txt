add_subdirectory(fft)
add_subdirectory(heat)
add_subdirectory(selection)
