option(TUTTI_NATIVE_BENCHES "Run the benches on the C++ alone, which builds much faster" OFF)

add_library(tutti_harness STATIC lockstep.cpp)
tutti_export_headers(tutti_harness testbench)
target_link_libraries(tutti_harness PUBLIC tutti_hw_model PRIVATE tutti_warnings)
add_custom_target(benches)

# tutti_add_bench(name SOURCES ... HEADER file TOPS type... [LIBRARIES ...] [TIMEOUT seconds])
#
# A Catch2 test with the RTL of each top. Its sources include "rtl/<name>.hpp" and then use
# Bench<type>. HEADER declares the tops, and is relative to the source root.
function(tutti_add_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;TIMEOUT" "SOURCES;TOPS;LIBRARIES")
  set(text "#pragma once\n\n#include \"testbench/harness/bench.hpp\"\n")
  set(index 0)
  set(no_circuits "#include \"rtl/${name}.hpp\"\n")
  set(lowered "")
  foreach(top IN LISTS arg_TOPS)
    tutti_add_rtl(${name}_${index} HEADER ${arg_HEADER} TOP ${top})
    list(APPEND lowered ${name}_${index})
    string(APPEND no_circuits "std::unique_ptr<tutti::hw::Circuit> tutti::hw::Lowered<${top}>::"
                              "make_circuit(const std::string&) { return nullptr; }\n")
    string(APPEND text "#include \"${name}_${index}.hpp\"\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(CONFIGURE OUTPUT include/rtl/${name}.hpp CONTENT "${text}")
  tutti_add_test(${name} SOURCES ${arg_SOURCES} LIBRARIES tutti_harness ${arg_LIBRARIES}
                 TIMEOUT ${arg_TIMEOUT})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O0>)
  if(TUTTI_COVERAGE)
    target_compile_options(${name} PRIVATE --coverage -fprofile-filter-files=/hls/)
    target_link_options(${name} PRIVATE --coverage)
  endif()
  add_dependencies(benches ${name})

  foreach(model IN LISTS lowered)
    if(TUTTI_NATIVE_BENCHES)
      # Lowering still lists the pins.
      add_dependencies(${name} ${model}_sv)
      target_include_directories(${name} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/rtl/${model})
    else()
      target_link_libraries(${name} PRIVATE ${model}_rtl)
    endif()
  endforeach()
  if(TUTTI_NATIVE_BENCHES)
    file(CONFIGURE OUTPUT ${name}_no_circuits.cpp CONTENT "${no_circuits}")
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_no_circuits.cpp)
  endif()
endfunction()

# tutti_add_kernel_bench(kernel type...) builds <kernel>_bench.cpp against hls/<folder>/<kernel>.hpp,
# where <folder> is named like the current one.
function(tutti_add_kernel_bench kernel)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  list(TRANSFORM ARGN PREPEND tutti::hls:: OUTPUT_VARIABLE tops)
  tutti_add_bench(${kernel}_bench SOURCES ${kernel}_bench.cpp HEADER hls/${folder}/${kernel}.hpp
                  TOPS ${tops})
endfunction()
