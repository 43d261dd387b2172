tutti_add_test(planning_test SOURCES pattern_test.cpp topology_test.cpp tree_test.cpp
               LIBRARIES tutti_collectives)
tutti_add_test(schedule_test SOURCES schedule_test.cpp LIBRARIES tutti_collectives)
# The time goes into the library under test.
target_compile_options(schedule_test PRIVATE -O0)
