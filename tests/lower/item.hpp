// What the random kernels send, store and compute with.
#pragma once

#include "hls/primitives/kernel.hpp"

namespace random_kernels {

using namespace tutti::hls;

enum class Colour : uint8_t { kRed, kGreen, kBlue, kBlack };

struct Nothing {};

// Passed in one register, padding and all.
struct Small {
  UInt<5> low;
  int16_t number = -3;
  bool flag = true;
};

// Passed in two.
struct Medium : Nothing {
  UInt<41> wide = 77;
  int8_t bytes[3] = {};
  Colour colour = Colour::kBlue;
};

struct Item : Medium {
  Small pair[2];
  Word<128> word;
  uint32_t plain = 0;
};

constexpr int kInputs = 3;
constexpr int kOutputs = 2;

}  // namespace random_kernels
