#pragma once

#include <cstdint>

namespace tutti {

enum class CollectiveKind : uint8_t { kBarrier, kBroadcast, kReduce, kAllreduce };

}  // namespace tutti
