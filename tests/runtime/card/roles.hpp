// Each member's part in a random collective, and its result, worked out without the driver.
#pragma once

#include <vector>

#include "tests/runtime/card/rig.hpp"

namespace tutti::test {

struct Role {
  card::Collective collective;  // Without its pointers.
  // The destination's buffer, which in place is the source's too.
  std::vector<std::byte> before;
  std::vector<std::byte> after;
  std::vector<std::byte> source;
  bool in_place = false;
  // Of the two pointers, in their buffers.
  size_t source_offset = 0;
  size_t destination_offset = 0;
};

bool is_float_sum(const card::Collective& collective);

// A v form gets blocks of up to twice `bytes`, some empty. With `rounds`, floating-point sums are
// not exact.
std::vector<Role> cast_roles(const card::Collective& collective, uint32_t members, bool rounds,
                             Random& random);

}  // namespace tutti::test
