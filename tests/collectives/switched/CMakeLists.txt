tutti_add_test(switched_test SOURCES network_test.cpp router_test.cpp LIBRARIES tutti_switched)
# The time goes into the library under test.
target_compile_options(switched_test PRIVATE -O0)

find_package(fmt REQUIRED)
add_executable(routing_survey routing_survey.cpp)
target_link_libraries(routing_survey PRIVATE tutti_switched fmt::fmt tutti_warnings)
set_target_properties(routing_survey PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/test-bin)
add_test(NAME routing_survey COMMAND routing_survey 50 fattree:8x8 fattree:4x4x4)
set_tests_properties(routing_survey PROPERTIES TIMEOUT 300)
add_custom_target(routing_figures COMMAND routing_survey 1000 fattree:8x8 fattree:4x4x4 USES_TERMINAL)
