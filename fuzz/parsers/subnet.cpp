// Three files: ibnetdiscover's output, a host file, and forwarding tables.
#include "tools/tutti/route/formats/subnet.hpp"

#include "collectives/switched/analyser.hpp"
#include "collectives/switched/fat_tree.hpp"
#include "fuzz/target.hpp"
#include "tools/tutti/route/formats/placement.hpp"
#include "tools/tutti/route/formats/table_dump.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  using namespace route;
  const std::vector<std::string> files = split(input, kNextFile, 3);
  const Subnet subnet = parse_subnet(files[0]);
  const switched::Job job = place_hosts(parse_host_file(files[1]), subnet, "").job;
  if (files[2].empty()) return switched::FatTree(subnet.network).check_job(job);
  const switched::Tables tables = parse_table_dump(files[2], subnet);
  switched::find_table_fault(subnet.network, tables);
  switched::shift_loads(subnet.network, tables, job, static_cast<uint32_t>(job.size()));
}
