#include "runtime/host/frames.hpp"

#include <new>
#include <utility>

namespace tutti::host {
namespace {

// Shorter frames are all this long. The address sanitizer is to see every frame freed.
#ifdef __SANITIZE_ADDRESS__
constexpr size_t kCommonBytes = 0;
#else
constexpr size_t kCommonBytes = 512;
#endif

// It has no destructor, since exit handlers may still run collectives.
struct Spare {
  void* frame;
  bool has_sweeper;
  bool is_swept;
};
constinit thread_local Spare spare = {};

struct Sweeper {
  Sweeper() = default;
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper() {
    ::operator delete(std::exchange(spare.frame, nullptr));
    spare.is_swept = true;
  }
};

}  // namespace

void* allocate_frame(size_t bytes) {
  if (bytes > kCommonBytes) return ::operator new(bytes);
  void* frame = std::exchange(spare.frame, nullptr);
  return frame != nullptr ? frame : ::operator new(kCommonBytes);
}

void free_frame(void* frame, size_t bytes) noexcept {
  Spare& own = spare;
  if (bytes > kCommonBytes || own.frame != nullptr || own.is_swept) return ::operator delete(frame);
  own.frame = frame;
  if (!std::exchange(own.has_sweeper, true)) {
    thread_local const Sweeper sweeper;
  }
}

}  // namespace tutti::host
