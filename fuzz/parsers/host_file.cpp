// Host files and Slurm's host lists.
#include "tools/tutti/route/formats/host_file.hpp"

#include "fuzz/target.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  const std::vector<route::HostEntry> entries = route::parse_host_file(input);
  require(!entries.empty(), "a host file has a host");
  for (const route::HostEntry& entry : {entries.front(), entries.back()}) {
    require(!entry.name.empty(), "a host has a name");
  }
}
