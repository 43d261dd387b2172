# Pure logic: no I/O, MPI or threads.
add_library(
  tutti_collectives STATIC
  exchange_choice.cpp
  fat_trees/forwarding.cpp
  fat_trees/itineraries.cpp
  fat_trees/switched_fabric.cpp
  irregular/first_fit.cpp
  irregular/generators.cpp
  irregular/matchings.cpp
  irregular/matrix.cpp
  irregular/pacing.cpp
  irregular/paths.cpp
  irregular/planner.cpp
  irregular/rounds.cpp
  irregular/staggered.cpp
  irregular/two_stage.cpp
  member_grid.cpp
  patterns/pattern_plan.cpp
  patterns/radix_exchange.cpp
  schedules/construction.cpp
  schedules/eviction_search.cpp
  schedules/greedy.cpp
  schedules/phase_order.cpp
  schedules/planner.cpp
  schedules/routes.cpp
  schedules/verifier.cpp
  sizes.cpp
  topology.cpp
  tree_shape.cpp
  trees/branching_tree.cpp
  trees/chain.cpp
  trees/range_tree.cpp
  trees/tree_planner.cpp)
find_package(fmt REQUIRED)
target_link_libraries(tutti_collectives PRIVATE tutti_switched tutti_warnings fmt::fmt)
tutti_export_headers(tutti_collectives collectives)

# Host algorithms, as lists of steps.
add_library(
  tutti_step_lists STATIC
  allgather/bruck.cpp
  allgather/recursive_doubling.cpp
  allgather/ring.cpp
  allreduce/rabenseifner.cpp
  allreduce/recursive_doubling.cpp
  allreduce/ring.cpp
  alltoall/bruck.cpp
  alltoall/pairwise.cpp
  alltoall/scattered.cpp
  barrier/dissemination.cpp
  barrier/recursive_doubling.cpp
  bcast/binomial.cpp
  bcast/chain.cpp
  bcast/scatter_doubling.cpp
  bcast/scatter_ring.cpp
  gather/binomial.cpp
  gather/linear.cpp
  reduce/binomial.cpp
  reduce/chain.cpp
  reduce/rabenseifner.cpp
  reduce_scatter/ordered_halving.cpp
  reduce_scatter/pairwise.cpp
  reduce_scatter/recursive_doubling.cpp
  reduce_scatter/recursive_halving.cpp
  reduce_scatter/ring.cpp
  reduce_scatter/shifted_halving.cpp
  scan/chain.cpp
  scan/recursive_doubling.cpp
  scatter/binomial.cpp
  scatter/linear.cpp
  steps/catalogue.cpp
  steps/folding.cpp
  steps/mpich_choice.cpp
  steps/pieces.cpp
  steps/problem.cpp
  steps/spreading.cpp
  steps/writer.cpp)
target_link_libraries(tutti_step_lists PUBLIC tutti_collectives PRIVATE tutti_warnings)

add_library(tutti_step_verifier STATIC steps/verifier/meaning.cpp steps/verifier/memory.cpp
                                       steps/verifier/verifier.cpp)
target_link_libraries(tutti_step_verifier PUBLIC tutti_collectives PRIVATE tutti_warnings)

add_library(tutti_timetable_verifier STATIC irregular/verifier.cpp)
target_link_libraries(tutti_timetable_verifier PUBLIC tutti_collectives PRIVATE tutti_warnings)

add_subdirectory(switched)

add_library(tutti_models STATIC models/calibration.cpp models/extrapolation.cpp models/model.cpp
                                models/pricing.cpp models/probes.cpp models/programs.cpp
                                models/wiring.cpp)
target_link_libraries(tutti_models PUBLIC tutti_step_lists PRIVATE tutti_warnings)

add_library(tutti_tuning STATIC tuning/card_algorithms.cpp tuning/search.cpp tuning/table.cpp tuning/table_text.cpp)
target_link_libraries(tutti_tuning PUBLIC tutti_collectives PRIVATE tutti_warnings fmt::fmt)
