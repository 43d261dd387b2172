tutti_add_test(fold_test SOURCES fold_test.cpp LIBRARIES tutti_hls)
