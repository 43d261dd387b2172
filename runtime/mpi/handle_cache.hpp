// From the host MPI's handles to our own objects, for finding them without a lock or a call of the
// host MPI. The owner erases a handle in its attribute's delete callback, which the host runs
// before it reuses the handle, through whichever interface that was freed.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <type_traits>

namespace tutti::mpi {

template <class Handle, class Value>
class HandleCache {
 public:
  // Null if it is not there. Only erasing a handle changes its slot, and no thread may use a handle
  // while another frees it, so the two loads belong together.
  Value* find(Handle handle) const {
    const size_t home = home_of(handle);
    for (size_t index = home; index < home + kWays; ++index) {
      if (slots_[index].handle.load(std::memory_order_acquire) == handle) {
        return slots_[index].value.load(std::memory_order_acquire);
      }
    }
    return nullptr;
  }

  // Does nothing if the handle's slots are all taken.
  void insert(Handle handle, Value* value) {
    const std::scoped_lock lock(mutex_);
    if (slot_holding(handle, handle) != nullptr) return;
    if (Slot* slot = slot_holding(Handle{}, handle)) {
      slot->handle.store(handle, std::memory_order_release);
      slot->value.store(value, std::memory_order_release);
    }
  }

  void erase(Handle handle) {
    const std::scoped_lock lock(mutex_);
    if (Slot* slot = slot_holding(handle, handle)) {
      slot->value.store(nullptr, std::memory_order_release);
      slot->handle.store(Handle{}, std::memory_order_release);
    }
  }

 private:
  static constexpr unsigned kHomeBits = 10;
  static constexpr size_t kWays = 8;

  struct Slot {
    std::atomic<Handle> handle = Handle{};
    std::atomic<Value*> value = nullptr;
  };

  static size_t home_of(Handle handle) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    uint64_t bits = 0;
    if constexpr (std::is_pointer_v<Handle>) {
      bits = reinterpret_cast<uintptr_t>(handle);
    } else {
      bits = static_cast<uint32_t>(handle);
    }
    return bits * kGoldenRatio >> (64 - kHomeBits);
  }

  Slot* slot_holding(Handle wanted, Handle near) {
    for (size_t index = home_of(near); index < home_of(near) + kWays; ++index) {
      if (slots_[index].handle.load(std::memory_order_relaxed) == wanted) return &slots_[index];
    }
    return nullptr;
  }

  std::array<Slot, (size_t{1} << kHomeBits) + kWays> slots_;
  std::mutex mutex_;
};

}  // namespace tutti::mpi
