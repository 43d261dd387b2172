# Switched networks: their model, their routers, and the analyser that judges them.
add_library(
  tutti_switched STATIC
  analyser.cpp
  coloured_tables.cpp
  complete_tables.cpp
  edge_colouring.cpp
  fat_tree.cpp
  generators.cpp
  job_router.cpp
  levels.cpp
  load_bound.cpp
  network.cpp
  spanning_tree.cpp
  step_router.cpp
  table_search.cpp
  tree_routines.cpp)
target_link_libraries(tutti_switched PRIVATE tutti_warnings)
tutti_export_headers(tutti_switched collectives)
