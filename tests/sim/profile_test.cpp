#include "sim/profile.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "collectives/input_error.hpp"
#include "tests/support/catch.hpp"

namespace tutti::sim {
namespace {

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& text) {
    const int descriptor = mkstemp(path_.data());
    REQUIRE(descriptor >= 0);
    close(descriptor);
    std::ofstream(path_, std::ios::binary) << text;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "tutti-profile-XXXXXX";
};

Profile read(const std::string& text) {
  return load_profile(TemporaryFile(text).path());
}

// The error, after the file's name.
std::string refusal(const std::string& text) {
  const TemporaryFile file(text);
  try {
    load_profile(file.path());
  } catch (const InputError& error) {
    const std::string message = error.what();
    REQUIRE(message.starts_with(file.path()));
    return message.substr(file.path().size());
  }
  return "accepted";
}

constexpr const char* kHead = "format = 1\nbase = \"alveo-100g\"\n";

TEST_CASE("times round up to whole cycles") {
  const Profile alveo = load_profile("alveo-100g");
  CHECK(alveo.cycles(520) == 130);
  CHECK(alveo.cycles(521) == 131);
  CHECK(alveo.cycles(0.1) == 1);
  CHECK(alveo.copy_cycles(4000) == 100);
  CHECK(alveo.microseconds(770) == 3.08);
  CHECK(load_profile("Ideal").copy_cycles(4000) == 0);
}

TEST_CASE("a file may give every value") {
  const Profile profile = read(R"(format = 1
clock_mhz = 300
link_gbit_per_s = 25.5
wire_ns = 1
host_link_gbyte_per_s = 2
register_write_ns = 3
register_write_gap_ns = 4
register_read_ns = 5
dma_read_ns = 6
dma_write_ns = 7
host_copy_gbyte_per_s = inf
host_fold_gbyte_per_s = 1
host_message_ns = 0
)");
  CHECK(std::vector{profile.clock_mhz, profile.link_gbit_per_s, profile.wire_ns,
                    profile.host_link_gbyte_per_s, profile.register_write_ns,
                    profile.register_write_gap_ns, profile.register_read_ns, profile.dma_read_ns,
                    profile.dma_write_ns} == std::vector<double>{300, 25.5, 1, 2, 3, 4, 5, 6, 7});
  CHECK(profile.copy_cycles(1 << 20) == 0);
  CHECK(profile.fold_cycles(1000) == 300);
  CHECK(profile.host_message_ns == 0);
}

TEST_CASE("a file may start from a built-in profile, however an editor saved it") {
  for (const char* text :
       {"format = 1\nbase = \"alveo-100g\"\nwire_ns = 1040\n",
        "format = 1\r\nbase = \"alveo-100g\"\r\n\r\nwire_ns = 1040",
        "\xEF\xBB\xBF# Longer\n\nwire_ns=1_040.0 \nformat=1\nbase='alveo-100g'\n",
        "FORMAT = 1\nBase = \"Alveo-100G\"\n\tWire_NS = 1.04e3 # fibre\n"}) {
    CAPTURE(text);
    const Profile profile = read(text);
    CHECK(profile.wire_ns == 1040);
    CHECK(profile.dma_read_ns == 900);
  }
}

TEST_CASE("a mistake is reported with its line and key") {
  const std::string head = kHead;
  CHECK(refusal(head + "\nwire = 5\n").starts_with(":4: wire: unknown key; the keys are format,"));
  CHECK(refusal(head + "[link]\nwire_ns = 5\n").starts_with(":3: link: unknown key"));
  CHECK(refusal(head + "wire_ns = 0\n") == ":3: wire_ns: 0 is not between 0.1 and 1000000");
  CHECK(refusal(head + "host_message_ns = 2e-7\n").ends_with("neither 0 nor at least 0.1"));
  CHECK(refusal(head + "wire_ns = nan\n").starts_with(":3: wire_ns: nan is not between"));
  CHECK(refusal(head + "link_gbit_per_s = -95\n").starts_with(":3: link_gbit_per_s: -95 is not"));
  CHECK(refusal(head + "clock_mhz = 250e6\n").starts_with(":3: clock_mhz: 250000000 is not"));
  CHECK(refusal(head + "wire_ns = \"5 ns\"\n").starts_with(":3: wire_ns: must be a number"));
  CHECK(refusal(head + "wire_ns = 5\nWIRE_NS = 6\n").ends_with(": wire_ns: given twice"));
  CHECK(refusal(head + "wire_ns = 5,5\n").starts_with(":3: "));
  CHECK(refusal("format = 2\n") == ":1: format: this version of Tutti reads only format = 1");
  CHECK(refusal("format = 1\nbase = \"u280\"\n").starts_with(":2: base: must be a built-in"));
  CHECK(refusal("format = 1\nclock_mhz = 250\n").starts_with(": link_gbit_per_s is missing"));
  CHECK(refusal("").starts_with(": format is missing"));
  CHECK(refusal(std::string("f\0o\0", 4)).starts_with(": not UTF-8"));
}

TEST_CASE("what is no small readable file is refused") {
  CHECK_THROWS_AS(load_profile("alveo-200g"), InputError);
  CHECK_THROWS_AS(load_profile(std::filesystem::temp_directory_path()), InputError);
  CHECK(refusal(std::string(100'000, '\n')).starts_with(": a profile has at most 64 KiB"));
}

}  // namespace
}  // namespace tutti::sim
