// Profile files.
#include "sim/profile.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/target.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  static const int file = memfd_create("profile", 0);
  require(
      ftruncate(file, 0) == 0 && pwrite(file, input.data(), input.size(), 0) == std::ssize(input),
      "the input can be stored");
  const sim::Profile profile = sim::load_profile("/proc/self/fd/" + std::to_string(file));
  for (const auto& [key, value] : sim::profile_values(profile)) {
    require(value >= 0, "a quantity is a number, and not negative");
  }
  // The sanitizer checks that these fit in a count of cycles.
  profile.cycles(profile.wire_ns);
  profile.copy_cycles(size_t{1} << 30U);
  profile.fold_cycles(size_t{1} << 30U);
}
