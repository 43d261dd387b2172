#include "runtime/core/statistics.hpp"

#include <atomic>

namespace tutti::core {

void Statistics::count_call(Routine routine, const Choice& choice) {
  add(at(routine, choice.path), 1);
  if (choice.reason) add(at(routine, *choice.reason), 1);
}

void Statistics::count_card_cycles(Routine routine, uint64_t cycles) {
  add(cycles_at(routine), cycles);
}

uint64_t Statistics::calls(Routine routine) const {
  uint64_t total = 0;
  for (size_t path = 0; path < kPathNames.size(); ++path) {
    total += calls(routine, static_cast<Path>(path));
  }
  return total;
}

void Statistics::add(size_t index, uint64_t amount) {
  std::atomic_ref(counters_[index]).fetch_add(amount, std::memory_order_relaxed);
}

}  // namespace tutti::core
