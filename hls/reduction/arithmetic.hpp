#pragma once

#include "hls/interface/reduction.hpp"
#include "hls/primitives/uint.hpp"

namespace tutti {
namespace hls {

struct Arithmetic {
  ElementType type = ElementType::kI32;
  Operation operation = Operation::kSum;
};

template <int Bits>
struct FoldRequest {
  Word<Bits> left;
  Word<Bits> right;
  Arithmetic arithmetic;
};

}  // namespace hls
}  // namespace tutti
