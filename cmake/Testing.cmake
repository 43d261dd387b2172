# tutti_add_test(name SOURCES ... LIBRARIES ... [TIMEOUT seconds]) builds one Catch2 program and
# registers it with CTest. Sources include "tests/support/catch.hpp", which suits Catch2 2 and 3.
find_package(Catch2 REQUIRED)

add_library(tutti_catch STATIC ${PROJECT_SOURCE_DIR}/tests/support/catch_main.cpp)
target_link_libraries(tutti_catch PUBLIC Catch2::Catch2)
target_compile_options(tutti_catch PRIVATE -O0)
tutti_export_headers(tutti_catch tests/support)

function(tutti_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT" "SOURCES;LIBRARIES")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE tutti_catch tutti_warnings ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${arg_TIMEOUT})
endfunction()
