tutti_add_test(fabric_test SOURCES fabric_test.cpp LIBRARIES tutti_fabric tutti_team_checks)
target_compile_options(fabric_test PRIVATE -O0)

find_library(LIBFABRIC_LIBRARY fabric REQUIRED)
add_executable(libfabric_timing libfabric_timing.cpp)
target_link_libraries(libfabric_timing PRIVATE tutti_timing_openmpi ${LIBFABRIC_LIBRARY})
set_target_properties(libfabric_timing PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                  ${PROJECT_BINARY_DIR}/test-bin)
