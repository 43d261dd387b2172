#include "collectives/sizes.hpp"

#include "collectives/input_error.hpp"
#include "tests/support/catch.hpp"

namespace tutti::cli {
namespace {

using Sizes = std::vector<uint64_t>;

TEST_CASE("every unit of a size is a power of 1024") {
  CHECK(parse_size("--bytes", "0") == 0);
  CHECK(parse_size("--bytes", "8") == 8);
  CHECK(parse_size("--bytes", "8B") == 8);
  CHECK(parse_size("--bytes", "4K") == 4096);
  CHECK(parse_size("--bytes", "4kb") == 4096);
  CHECK(parse_size("--bytes", "256KiB") == 262'144);
  CHECK(parse_size("--bytes", "1M") == 1'048'576);
  CHECK(parse_size("--bytes", "4 MiB") == 4'194'304);
  CHECK(parse_size("--bytes", "5G") == 5'368'709'120);
}

TEST_CASE("what is not a size is refused") {
  for (const char* text : {"", "K", "-8", "+8", "1.5K", "1,024", "0x10", "1e3", "4Q", "4KK", "8BB",
                           "18446744073709551616", "16777216T"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_size("--bytes", text), InputError);
  }
}

TEST_CASE("a range doubles, and keeps both of its ends") {
  CHECK(parse_sizes("--bytes", "1K", 8) == Sizes{1024});
  CHECK(parse_sizes("--bytes", "8:64", 8) == Sizes{8, 16, 32, 64});
  CHECK(parse_sizes("--bytes", "24:104", 8) == Sizes{24, 48, 96, 104});
  CHECK(parse_sizes("--bytes", "0:16", 4) == Sizes{0, 4, 8, 16});
  CHECK(parse_sizes("--bytes", "8:8", 8) == Sizes{8});
  CHECK(parse_sizes("--bytes", "1:18446744073709551615", 1).size() == 65);
  for (const char* text : {"64:8", "8:", ":8", "8:16:32"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_sizes("--bytes", text, 8), InputError);
  }
}

TEST_CASE("a size is shown exactly, in its largest unit") {
  CHECK(format_size(0) == "0 B");
  CHECK(format_size(1032) == "1032 B");
  CHECK(format_size(1536 * 1024) == "1536 KiB");
  CHECK(format_size(4'194'304) == "4 MiB");
}

}  // namespace
}  // namespace tutti::cli
