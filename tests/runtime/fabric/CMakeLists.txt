tutti_add_test(fabric_test SOURCES fabric_test.cpp LIBRARIES tutti_fabric tutti_team_checks)
target_compile_options(fabric_test PRIVATE -O0)
