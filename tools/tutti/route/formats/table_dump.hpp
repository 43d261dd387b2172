// Linear forwarding tables as text: what OpenSM's `file` engine loads, and what OpenSM, dump_fts
// and ibroute write.
#pragma once

#include <string>
#include <string_view>

#include "tools/tutti/route/formats/subnet.hpp"

namespace tutti::route {

// Entries are matched by port GUID where they have one, so the LIDs may have changed since. Of a
// port's LIDs, the first counts. Throws InputError, with the line or the switch's name.
switched::Tables parse_table_dump(std::string_view text, const Subnet& subnet);

// All the LIDs of a port take the same route. Throws InputError if there are too many entries.
std::string format_table_dump(const switched::Tables& tables, const Subnet& subnet);

}  // namespace tutti::route
