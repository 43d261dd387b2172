// The words of `tutti bench`, one a line.
#include "fuzz/target.hpp"
#include "tools/tutti/bench/plan.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  const bench::Plan plan = bench::parse_plan(split(input, "\n"));
  require(plan.seconds > 0, "a point has time to be measured");
  plan.check(4, 4);
}
