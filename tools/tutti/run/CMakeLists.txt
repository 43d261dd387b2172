add_library(tutti_run_command STATIC descendants.cpp job_folder.cpp launch.cpp programs.cpp
                                     run_command.cpp supervisor.cpp)
target_link_libraries(tutti_run_command PRIVATE tutti_cli tutti_core tutti_sim CLI11::CLI11
                                                tutti_warnings)
set_source_files_properties(run_command.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Two programs that nobody types, kept beside the library.
find_package(Threads REQUIRED)
add_executable(tutti-simulator simulator/lockstep.cpp simulator/main.cpp simulator/server.cpp)
target_link_libraries(tutti-simulator PRIVATE tutti_cli tutti_devices tutti_simulated_hosts
                                              tutti_warnings Threads::Threads)
add_executable(tutti-rank rank_main.cpp)
target_link_libraries(tutti-rank PRIVATE tutti_cli tutti_warnings)
set_target_properties(tutti-simulator tutti-rank
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

add_dependencies(tutti tutti_openmpi tutti-simulator tutti-rank)
