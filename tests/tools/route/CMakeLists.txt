find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(name formats opensm routing)
  add_test(NAME route_${name}_test COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(
    route_${name}_test PROPERTIES TIMEOUT 300 ENVIRONMENT
                                  "TUTTI_COMMAND=$<TARGET_FILE:tutti>;PYTHONPATH=${PROJECT_SOURCE_DIR}")
endforeach()
set_tests_properties(route_opensm_test PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
