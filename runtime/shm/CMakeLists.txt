# The shm path: boards in memory that the ranks of a host share.
add_library(tutti_shm STATIC arena.cpp cross_memory.cpp)
target_link_libraries(tutti_shm PUBLIC tutti_boards tutti_devices PRIVATE tutti_warnings)
tutti_export_headers(tutti_shm runtime/shm)
