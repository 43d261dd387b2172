#pragma once

namespace tutti::host {

// About the time of a cache miss. Polling faster takes a line back from its writer too often.
inline void relax() {
#if defined(__x86_64__)
  for (int pause = 0; pause < 3; ++pause) __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

}  // namespace tutti::host
