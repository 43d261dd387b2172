tutti_add_test(fold_test SOURCES fold_test.cpp LIBRARIES tutti_hls tutti_host_fold)
tutti_add_test(primitives_test SOURCES primitives_test.cpp LIBRARIES tutti_hls)
tutti_export_headers(primitives_test testbench/primitives)
tutti_add_test(route_test SOURCES route_test.cpp LIBRARIES tutti_hls tutti_collectives)

# Minutes long, so only the target fold_exhaustive builds and runs it.
add_executable(fold_exhaustive_test EXCLUDE_FROM_ALL fold_exhaustive_test.cpp)
target_link_libraries(fold_exhaustive_test PRIVATE tutti_catch tutti_hls tutti_host_fold
                                                   tutti_warnings)
set_target_properties(fold_exhaustive_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                      ${PROJECT_BINARY_DIR}/test-bin)
add_custom_target(fold_exhaustive COMMAND fold_exhaustive_test USES_TERMINAL)
