tutti_add_test(folders_test SOURCES folders_test.cpp LIBRARIES tutti_host_fold)
target_compile_options(folders_test PRIVATE -O0)

add_executable(time_folds EXCLUDE_FROM_ALL time_folds.cpp)
target_link_libraries(time_folds PRIVATE tutti_host_fold tutti_warnings)
set_target_properties(time_folds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
add_custom_target(fold_speed COMMAND time_folds USES_TERMINAL)
