# It links MPI and nothing of Tutti's.
add_executable(heat heat.c)
target_link_libraries(heat PRIVATE tutti_host_mpi m tutti_warnings)
