// Prints the table of speeds in docs/reductions.md.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "runtime/fold/kernels.hpp"

namespace {

using namespace tutti;
using namespace tutti::host;

// The fastest of many short runs is the one that was disturbed least.
template <class Work>
double nanoseconds(int calls, Work work) {
  constexpr int kRuns = 200;
  auto best = std::chrono::nanoseconds::max();
  for (int run = 0; run < kRuns; ++run) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) work();
    best = std::min(best, std::chrono::steady_clock::now() - start);
  }
  return static_cast<double>(best.count()) / calls;
}

}  // namespace

int main() {
  using enum hls::ElementType;
  using enum hls::Operation;
  constexpr size_t kBytes = 64 << 10;
  // Ordinary numbers near 1 in every floating-point format.
  std::vector<std::byte> left(kBytes, std::byte{0x3F});
  std::vector<std::byte> right(kBytes, std::byte{0x3E});
  std::vector<std::byte> result(kBytes);
  const std::vector<InstructionSet> sets = supported_instruction_sets();

  std::printf("| GB/s of result |");
  for (const InstructionSet& set : sets) std::printf(" %s |", set.name);
  std::printf("\n|---|");
  for (size_t column = 0; column < sets.size(); ++column) std::printf("--:|");
  const auto row = [&](const char* name, auto kernel_of) {
    std::printf("\n| %s |", name);
    for (const InstructionSet& set : sets) {
      const Folder folder{.kernel = kernel_of(set.kernels)};
      const auto fold = [&] { folder(left.data(), right.data(), result.data(), kBytes); };
      std::printf(" %.1f |", kBytes / nanoseconds(4, fold));
    }
  };
  row("`f64` sum", [](const Kernels& all) { return all[kF64][kSum]; });
  row("`f32` sum", [](const Kernels& all) { return all[kF32][kSum]; });
  row("`f16` sum", [](const Kernels& all) { return all[kF16][kSum]; });
  row("`bf16` sum", [](const Kernels& all) { return all[kBF16][kSum]; });
  row("`i32` sum", [](const Kernels& all) { return all[kI32][kSum]; });
  row("`u8` bor", [](const Kernels& all) { return all[kU8][kBor]; });
  row("`f64` max", [](const Kernels& all) { return all[kF64][kMax]; });
  row("`f64` maxloc", [](const Kernels& all) { return all[kF64][kMaxloc]; });
  row("`f64` complex product", [](const Kernels& all) { return all[kF64].complex_product; });

  const auto one_double = [&] {
    folder_for(kF64, kSum)(left.data(), right.data(), result.data(), sizeof(double));
  };
  std::printf("\n\nChoosing the loop and adding two doubles takes %.1f ns.\n",
              nanoseconds(10000, one_double));
}
