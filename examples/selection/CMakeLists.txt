# It links MPI, and nothing of Tutti's.
add_executable(selection main.c select.c)
target_link_libraries(selection PRIVATE tutti_host_mpi tutti_warnings)
