add_subdirectory(fft)
add_subdirectory(heat)
