tutti_add_test(planning_test SOURCES pattern_test.cpp topology_test.cpp tree_test.cpp
               LIBRARIES tutti_collectives)
tutti_add_test(schedule_test SOURCES schedule_test.cpp LIBRARIES tutti_collectives)
# The time goes into the library under test.
target_compile_options(schedule_test PRIVATE -O0)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME schedule_command_test
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/schedule_command_test.py)
set_tests_properties(schedule_command_test PROPERTIES TIMEOUT 300 ENVIRONMENT
                                                      "TUTTI_COMMAND=$<TARGET_FILE:tutti>")
