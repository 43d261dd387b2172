// A bad host: commands, exchange programs, tables and register writes.
#include "fuzz/card/moves.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  constexpr Moves::Move kChoices[] = {&Moves::wait,
                                      &Moves::wait,
                                      &Moves::wait,
                                      &Moves::post_pair,
                                      &Moves::post_pair,
                                      &Moves::start_innocent,
                                      &Moves::stall_memory,
                                      &Moves::reopen,
                                      &Moves::reopen,
                                      &Moves::post_spoiled_pair,
                                      &Moves::post_spoiled_pair,
                                      &Moves::post_spoiled_pair,
                                      &Moves::flood_queue,
                                      &Moves::spoil_program,
                                      &Moves::spoil_table,
                                      &Moves::write_any_register};
  Moves::play(input, kChoices);
}
