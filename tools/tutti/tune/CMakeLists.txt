find_package(nlohmann_json REQUIRED)

# All of `tutti model` and `tutti tune` that needs neither MPI nor the simulator.
add_library(tutti_tuner STATIC errand.cpp reports_json.cpp reports_text.cpp request.cpp study.cpp
                               tuner.cpp)
target_link_libraries(tutti_tuner PUBLIC tutti_cli tutti_core tutti_models tutti_tuning
                      PRIVATE nlohmann_json::nlohmann_json tutti_warnings)

add_library(tutti_tune_command STATIC explain_command.cpp explanation.cpp simulated_stand.cpp
                                      tune_command.cpp)
target_link_libraries(tutti_tune_command PRIVATE tutti_tuner tutti_bench_command tutti_experiments
                      tutti_run_command CLI11::CLI11 nlohmann_json::nlohmann_json tutti_warnings)
# The time goes into the libraries that these call.
target_compile_options(tutti_tuner PRIVATE -O0)
target_compile_options(tutti_tune_command PRIVATE -O0)

foreach(mpi IN LISTS TUTTI_MPIS)
  add_executable(tutti-measure-${mpi} live_stand.cpp measure_main.cpp)
  target_link_libraries(tutti-measure-${mpi} PRIVATE tutti_tuner tutti_timing_${mpi} tutti_world_${mpi})
  set_target_properties(tutti-measure-${mpi} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  add_dependencies(tutti tutti-measure-${mpi})
endforeach()
