// A bad neighbour: packets and trailers that are wrong, in frames whose CRCs are right.
#include "fuzz/card/moves.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  constexpr Moves::Move kChoices[] = {
      &Moves::wait,          &Moves::wait,          &Moves::post_pair,     &Moves::start_innocent,
      &Moves::stall_memory,  &Moves::reopen,        &Moves::spoil_packet,  &Moves::spoil_packet,
      &Moves::repeat_packet, &Moves::invent_packet, &Moves::invent_packet, &Moves::forge_trailer};
  Moves::play(input, kChoices);
}
