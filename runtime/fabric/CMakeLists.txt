# The fabric path. libfabric is loaded at run time, so only its headers are needed here.
find_path(LIBFABRIC_INCLUDE_DIR rdma/fabric.h REQUIRED)
find_package(Threads REQUIRED)

add_library(
  tutti_fabric STATIC
  addresses.cpp
  board_pool.cpp
  board_team.cpp
  caretaker.cpp
  choice.cpp
  courier.cpp
  endpoint.cpp
  library.cpp
  link.cpp
  messenger.cpp
  network.cpp
  placement.cpp
  providers.cpp
  step_team.cpp
  workspace.cpp)
target_include_directories(tutti_fabric SYSTEM PRIVATE ${LIBFABRIC_INCLUDE_DIR})
target_link_libraries(
  tutti_fabric
  PUBLIC tutti_host_collective tutti_step_executor tutti_tuning
  PRIVATE tutti_boards tutti_step_lists tutti_warnings
          Threads::Threads ${CMAKE_DL_LIBS})
tutti_export_headers(tutti_fabric runtime/fabric)
