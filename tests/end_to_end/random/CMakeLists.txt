tutti_add_mpi_program(random-tester
                      SOURCES buffer.cpp call.cpp communicators.cpp elements.cpp failure.cpp ledger.cpp
                              main.cpp operations.cpp pending.cpp routines.cpp sequence.cpp shape.cpp
                      HEADERS tests/end_to_end/random)
