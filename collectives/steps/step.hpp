// A host algorithm, as one rank's list of steps.
//
// Steps start in the order of the list. A fold or a copy ends before the next step starts. A send
// or a receive is in flight from its step until the wait that names it, and the list waits for each
// exactly once. Meanwhile no other step writes what it sends, or touches what it receives.
//
// The messages from one rank to another match in the order of their starting, and both ends give
// the same size. A send may or may not end before its receive has started.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tutti::steps {

// The source is never written.
enum class Space : uint8_t { kSource, kDestination, kScratch };

// In elements.
struct Range {
  Space space = Space::kScratch;
  size_t offset = 0;
  size_t count = 0;

  size_t end() const { return offset + count; }
  Range part(size_t first, size_t length) const { return {space, offset + first, length}; }
  Range first(size_t length) const { return part(0, length); }
  bool operator==(const Range&) const = default;
};

enum class Action : uint8_t {
  kSend,     // `from`, to `peer`.
  kReceive,  // `into`, from `peer`.
  kWait,     // Until the step numbered `awaited` has ended.
  kFold,     // into = from (op) with. `into` is one of those two, or overlaps neither.
  kCopy,     // into = from, which do not overlap.
};

struct Step {
  Action action = Action::kWait;
  uint32_t peer = 0;
  size_t awaited = 0;
  Range from = {};
  Range with = {};
  Range into = {};
};

struct StepList {
  std::vector<Step> steps;
  size_t scratch = 0;  // Elements.
};

}  // namespace tutti::steps
