find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(fmt REQUIRED)
find_program(TUTTI_CLANG NAMES clang++-19 clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} NAMES_PER_DIR REQUIRED)

add_executable(
  tutti-lower
  main.cpp
  design/design.cpp
  design/fields.cpp
  design/kernel_netlist.cpp
  design/netlist.cpp
  design/top_netlist.cpp
  graph/arithmetic.cpp
  graph/circuits.cpp
  graph/compare.cpp
  graph/graph.cpp
  graph/logic.cpp
  graph/wiring.cpp
  output/glue.cpp
  output/verilog.cpp
  passes/balance.cpp
  passes/narrow.cpp
  passes/registers.cpp
  passes/stages.cpp
  passes/timing.cpp
  source/control_flow.cpp
  source/instructions.cpp
  source/memory.cpp
  source/paths.cpp
  source/program.cpp
  source/types.cpp)
tutti_export_headers(tutti-lower tools/lower)
target_include_directories(tutti-lower SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(tutti-lower PRIVATE TUTTI_CLANG="${TUTTI_CLANG}")
# Higher levels cost more in building the tool than they save in running it.
target_compile_options(tutti-lower PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(tutti-lower PRIVATE LLVM fmt::fmt tutti_warnings)
