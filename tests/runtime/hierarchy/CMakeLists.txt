tutti_add_test(runtime_hierarchy_test SOURCES hierarchy_test.cpp
               LIBRARIES tutti_hierarchy tutti_team_checks)
