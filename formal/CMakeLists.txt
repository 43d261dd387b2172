find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_custom_target(
  proofs
  COMMAND Python3::Interpreter -B -m formal --build ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  USES_TERMINAL VERBATIM)
add_dependencies(proofs tutti-lower)
