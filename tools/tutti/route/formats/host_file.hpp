// Host files of Open MPI and MPICH, and Slurm's host lists.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tutti::route {

// One mention of a host. A file may mention a host once for each of its ranks.
struct HostEntry {
  size_t line = 0;
  std::string name;
  // The name with what goes with it, as a line of a host file: "ann@node1 slots=4", "node1:4".
  std::string text;
};

// In the file's order, with ranges written out, and at least one. Throws InputError, with the line.
std::vector<HostEntry> parse_host_file(std::string_view text);

}  // namespace tutti::route
