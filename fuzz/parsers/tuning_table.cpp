// Tuning tables. The second is merged into the first, as `tutti tune` does.
#include "collectives/input_error.hpp"
#include "collectives/tuning/table.hpp"
#include "fuzz/target.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  using tuning::Table;
  const auto parse = [](std::string_view text) {
    return Table::parse(text, "table", [](tuning::Path /*path*/, CollectiveKind /*kind*/) {
      return std::vector<std::string_view>{"auto", "software", "mpi", "ring", "shift"};
    });
  };
  const std::vector<std::string> files = split(input, kNextFile, 2);
  const Table table = parse(files[0]);
  table.rules(tuning::Path::kCard, 16).find(CollectiveKind::kAlltoall, 1024);
  const Table added = files[1].empty() ? table : parse(files[1]);
  try {
    const Table merged = parse(tuning::updated_text(files[0], table, added, "fuzz"));
    require(!files[1].empty() || merged.means_the_same(table), "a table reads as it is written");
  } catch (const InputError& error) {
    require(false, error.what());
  }
}
