# Pure logic: no I/O, MPI or threads.
add_library(tutti_collectives STATIC topology.cpp tree_shape.cpp)
target_link_libraries(tutti_collectives PRIVATE tutti_warnings)
tutti_export_headers(tutti_collectives collectives)
