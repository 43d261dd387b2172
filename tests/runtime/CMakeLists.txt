add_subdirectory(card)
add_subdirectory(core)
add_subdirectory(devices)
