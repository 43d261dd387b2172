# The parts that need no MPI.
add_library(tutti_bench STATIC buffers.cpp plan.cpp results.cpp)
target_link_libraries(tutti_bench PUBLIC tutti_cli PRIVATE tutti_warnings)

add_library(tutti_bench_command STATIC bench_command.cpp pinning.cpp)
target_link_libraries(tutti_bench_command PRIVATE tutti_bench tutti_core tutti_run_command
                                                  CLI11::CLI11 tutti_warnings)
set_source_files_properties(bench_command.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Plain MPI programs, which link none of the runtime.
foreach(mpi IN LISTS TUTTI_MPIS)
  add_library(tutti_timing_${mpi} STATIC host.cpp timing.cpp workload.cpp)
  target_link_libraries(tutti_timing_${mpi} PUBLIC tutti_bench tutti_host_${mpi} tutti_warnings)
  add_executable(tutti-bench-${mpi} bench_main.cpp)
  add_executable(tutti-overhead-${mpi} overhead_main.cpp)
  foreach(program tutti-bench-${mpi} tutti-overhead-${mpi})
    target_link_libraries(${program} PRIVATE tutti_timing_${mpi})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    add_dependencies(tutti ${program})
  endforeach()
endforeach()
