tutti_add_test(fold_test SOURCES fold_test.cpp LIBRARIES tutti_hls)
tutti_add_test(primitives_test SOURCES primitives_test.cpp LIBRARIES tutti_hls)
tutti_export_headers(primitives_test testbench/primitives)
tutti_add_test(route_test SOURCES route_test.cpp LIBRARIES tutti_hls tutti_collectives)
