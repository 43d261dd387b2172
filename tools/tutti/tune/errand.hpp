#pragma once

#include <functional>

#include "tools/tutti/tune/request.hpp"
#include "tools/tutti/tune/stand.hpp"

namespace tutti::tune {

// Throws InputError if the table could not be added to afterwards.
void check_output(const Request& request);

// Takes the measurements. What it returns writes and prints, in the process that speaks, and needs
// no other rank.
std::function<void()> carry_out(const Request& request, Stand& stand);

}  // namespace tutti::tune
