# Collectives on single-writer boards, in shared or in replicated memory.
add_library(tutti_boards STATIC barriers.cpp board.cpp broadcasts.cpp direct.cpp exchanges.cpp
                                openings.cpp reduce_scatters.cpp reductions.cpp scans.cpp team.cpp)
target_link_libraries(tutti_boards PUBLIC tutti_host_collective tutti_tuning PRIVATE tutti_warnings)
tutti_export_headers(tutti_boards runtime/board)
