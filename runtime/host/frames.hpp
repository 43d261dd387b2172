// Memory for tasks' frames. A thread keeps the last that it freed, since the heap would take a
// tenth of a short collective's time.
#pragma once

#include <cstddef>

namespace tutti::host {

void* allocate_frame(size_t bytes);
// On any thread.
void free_frame(void* frame, size_t bytes) noexcept;

}  // namespace tutti::host
