// The words of `tutti tune` and `tutti model`, one a line.
#include "fuzz/target.hpp"
#include "tools/tutti/tune/request.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  const auto purpose = static_cast<tune::Purpose>(input.size() % 2);
  tune::parse_request(purpose, split(input, "\n"));
}
