// Sizes, and ranges and lists of them.
#include "collectives/sizes.hpp"

#include "fuzz/target.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  for (const uint64_t size : parse_size_list("--bytes", input, 8)) {
    require(parse_size("--bytes", format_size(size)) == size, "a size reads as it is written");
  }
}
