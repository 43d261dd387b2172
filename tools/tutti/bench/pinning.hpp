#pragma once

#include <cstdint>

namespace tutti::bench {

// Through the launchers' variables, unless the user has set them: a core for each rank if this
// process may use that many, and otherwise no binding, and an Open MPI that yields while it waits.
void ask_for_pinning(uint32_t ranks);

}  // namespace tutti::bench
