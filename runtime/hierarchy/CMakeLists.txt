# A team of teams: the members of a host combine, and one of them acts for it among the hosts.
add_library(tutti_hierarchy STATIC alltoall.cpp blocks.cpp bundle.cpp hierarchy.cpp roots_size.cpp
                                   scans.cpp site.cpp vectors.cpp)
target_link_libraries(tutti_hierarchy PUBLIC tutti_host_collective PRIVATE tutti_warnings)
tutti_export_headers(tutti_hierarchy runtime/hierarchy)
