add_subdirectory(card)
add_subdirectory(devices)
add_subdirectory(core)
add_subdirectory(mpi)
