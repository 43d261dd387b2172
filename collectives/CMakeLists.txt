# Pure logic: no I/O, MPI or threads.
add_library(
  tutti_collectives STATIC
  member_grid.cpp
  patterns/pattern_plan.cpp
  patterns/radix_exchange.cpp
  schedules/construction.cpp
  schedules/eviction_search.cpp
  schedules/greedy.cpp
  schedules/planner.cpp
  schedules/routes.cpp
  schedules/verifier.cpp
  topology.cpp
  tree_shape.cpp
  trees/branching_tree.cpp
  trees/chain.cpp
  trees/tree_planner.cpp)
target_link_libraries(tutti_collectives PRIVATE tutti_warnings)
tutti_export_headers(tutti_collectives collectives)
