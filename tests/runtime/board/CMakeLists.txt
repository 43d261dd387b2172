tutti_add_test(board_test SOURCES board_test.cpp LIBRARIES tutti_shm tutti_team_checks)
