# tutti_add_rtl(name HEADER file TOP type [PINS type] [TUNED] [DEPENDS target...])
#
# Lowers a kernel or a top to build/rtl/<name>/<name>.sv (target <name>_sv), and builds that with
# Verilator into the library <name>_rtl, whose users include "<name>.hpp".
#   HEADER  relative to the source root, or absolute
#   PINS    the top's base that holds its pins; adds the factory make_<name>()
#   TUNED   build for run speed, without waveforms, rather than for build speed
option(TUTTI_WAVEFORMS "Let TUNED Verilator models, such as the card, write waveforms" OFF)
option(TUTTI_COVERAGE "Count the lines that TUNED models and the benches run" OFF)

find_program(TUTTI_VERILATOR verilator REQUIRED)
find_package(Threads REQUIRED)
execute_process(COMMAND ${TUTTI_VERILATOR} --getenv VERILATOR_ROOT OUTPUT_VARIABLE verilator_root
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(tutti_verilated STATIC ${verilator_root}/include/verilated.cpp
                                   ${verilator_root}/include/verilated_threads.cpp
                                   ${verilator_root}/include/verilated_vcd_c.cpp)
target_include_directories(tutti_verilated SYSTEM PUBLIC ${verilator_root}/include
                                                         ${verilator_root}/include/vltstd)
target_link_libraries(tutti_verilated PUBLIC Threads::Threads)
if(TUTTI_COVERAGE)
  target_sources(tutti_verilated PRIVATE ${verilator_root}/include/verilated_cov.cpp)
endif()

function(tutti_add_rtl name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TUNED" "HEADER;TOP;PINS" "DEPENDS")
  cmake_path(ABSOLUTE_PATH arg_HEADER BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(folder ${PROJECT_BINARY_DIR}/rtl/${name})
  set(stem ${folder}/${name})
  set(primitives ${PROJECT_SOURCE_DIR}/hw/primitives)
  file(GLOB primitive_files ${primitives}/*.sv)
  set(lower_options "")
  if(arg_PINS)
    set(lower_options --pins ${arg_PINS})
  endif()
  add_custom_command(
    OUTPUT ${stem}.sv ${stem}.hpp ${stem}.cpp
    COMMAND tutti-lower ${arg_HEADER} --top ${arg_TOP} --name ${name} ${lower_options}
            -I ${PROJECT_SOURCE_DIR} -o ${folder}
    DEPENDS tutti-lower ${arg_HEADER} ${arg_DEPENDS}
    DEPFILE ${stem}.d
    COMMENT "Lowering ${arg_TOP}"
    VERBATIM)
  add_custom_target(${name}_sv DEPENDS ${stem}.sv)

  set(trace 1)
  set(verilator_options --trace)
  if(arg_TUNED AND NOT TUTTI_WAVEFORMS)
    set(trace 0)
    set(verilator_options "")
  endif()
  set(definitions VM_TRACE=${trace})
  if(arg_TUNED AND TUTTI_COVERAGE)
    list(APPEND verilator_options --coverage-line)
    list(APPEND definitions TUTTI_COVERAGE_FOLDER="${PROJECT_BINARY_DIR}/rtl-coverage")
  endif()
  if(arg_TUNED)
    list(APPEND verilator_options -O3)
    set(sources ${folder}/fast.cpp ${folder}/slow.cpp)
    set_source_files_properties(${folder}/fast.cpp PROPERTIES COMPILE_OPTIONS -O2)
  else()
    # Wide values stay calls and arrays, which is a fraction of the code.
    list(APPEND verilator_options -fno-expand)
    set(sources ${folder}/slow.cpp)
  endif()
  add_custom_command(
    OUTPUT ${sources}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}/verilated
    COMMAND ${TUTTI_VERILATOR} --cc ${stem}.sv --top-module ${name} -y ${primitives} -Wall
            --Mdir ${folder}/verilated --x-assign fast --x-initial fast --output-split-cfuncs 500
            ${verilator_options}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DNAME=${name} -DTUNED=${arg_TUNED} -P
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GatherVerilated.cmake
    DEPENDS ${stem}.sv ${stem}.cpp ${primitive_files}
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GatherVerilated.cmake
    COMMENT "Verilating ${name}"
    VERBATIM)

  add_library(${name}_rtl STATIC ${sources})
  add_dependencies(${name}_rtl ${name}_sv)
  target_compile_options(${name}_rtl PRIVATE -O0)
  target_compile_definitions(${name}_rtl PRIVATE ${definitions})
  target_include_directories(${name}_rtl PRIVATE ${folder}/verilated)
  target_include_directories(${name}_rtl SYSTEM INTERFACE ${folder})
  target_link_libraries(${name}_rtl PUBLIC tutti_hw_model PRIVATE tutti_verilated)
endfunction()
