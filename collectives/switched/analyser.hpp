// Judges tables and routes against the cabling alone. It knows nothing of levels and shares no code
// with the routers, so a mistake in theirs cannot hide itself.
//
// A link's load is the number of messages of one step that cross it in the same direction.
#pragma once

#include <optional>

#include "collectives/switched/network.hpp"

namespace tutti::switched {

struct ShiftLoads {
  std::vector<uint32_t> by_shift;  // the worst over all links, for the shifts by 1 up
  std::vector<uint32_t> by_link;   // the worst over all shifts
};

// Of the shifts by 1 to modulus - 1, as shift_step() defines them. Throws InputError if the tables
// lose a message.
ShiftLoads analyse_shifts(const Network& network, const Tables& tables, const Job& job,
                          uint32_t modulus);

// Its by_shift alone.
std::vector<uint32_t> shift_loads(const Network& network, const Tables& tables, const Job& job,
                                  uint32_t modulus);

// The greatest of `loads`, or 0.
uint32_t worst_of(const std::vector<uint32_t>& loads);

// The worst load under the messages' own routes. Throws InputError if one goes astray.
uint32_t step_load(const Network& network, const Step& step);

// The first fault, or none if every switch reaches every node and the tables cannot deadlock: no
// links can wait for each other in a circle.
std::optional<std::string> find_table_fault(const Network& network, const Tables& tables);

// The first fault, or none if the steps carry each ordered pair of the job once, at load 1.
std::optional<std::string> find_exchange_fault(const Network& network, const Job& job,
                                               const std::vector<Step>& steps);

// The first fault, or none if the step is one ring through the whole job, at load 1.
std::optional<std::string> find_ring_fault(const Network& network, const Job& job,
                                           const Step& step);

}  // namespace tutti::switched
