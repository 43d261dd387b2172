tutti_add_test(planning_test SOURCES pattern_test.cpp topology_test.cpp tree_test.cpp
               LIBRARIES tutti_collectives)
