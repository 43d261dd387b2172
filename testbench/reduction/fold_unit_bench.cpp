#include "rtl/fold_unit_bench.hpp"

#include "testbench/common/stimulus.hpp"
#include "tests/support/reference_fold.hpp"

namespace {

using FoldBench = Bench<FoldUnit<512>>;

Arithmetic random_arithmetic(Random& random) {
  // Floating-point sums are few of the folds, but most of the logic.
  constexpr ElementType kFloating[] = {ElementType::kF16, ElementType::kBF16, ElementType::kF32,
                                       ElementType::kF64};
  if (below(random, 3) == 0) return {kFloating[below(random, 4)], Operation::kSum};
  const auto folds = tutti::test::every_fold();
  const auto [type, operation] = folds[below(random, folds.size())];
  return {type, operation};
}

// Few exponents, so that sums cancel, round and overflow, and meet subnormals and NaN.
Word<512> awkward_word(Random& random) {
  constexpr uint64_t kExponents[] = {0,
                                     0x0010000000800000,
                                     0x3FF000003F800000,
                                     0x400000003F000000,
                                     0x7FE000007F000000,
                                     0x7FF000007F800000};
  Word<512> word;
  for (uint64_t& lane : word.lane) {
    const uint64_t fraction = below(random, 4) == 0 ? 0x8000000080000000 : 0x800FFFFF807FFFFF;
    lane = below(random, 4) == 0 ? random() : (random() & fraction) | kExponents[below(random, 6)];
  }
  return word;
}

Word<512> folded(Word<512> left, const Word<512>& right, Arithmetic arithmetic) {
  tutti::test::reference_fold(arithmetic.type, arithmetic.operation, &left, &right, sizeof(left));
  return left;
}

// Sends a piece with its children's passes, and returns what it should fold to.
Words<512> send_piece(FoldBench& bench, uint32_t words, uint32_t children) {
  const Arithmetic arithmetic = random_arithmetic(bench.random());
  Words<512> totals(words);
  for (Word<512>& total : totals)
    bench.send(bench.dut().from_host, {total = awkward_word(bench.random()), {}});
  for (uint32_t child = 0; child < std::max(1U, children); ++child) {
    for (Word<512>& total : totals) {
      const Word<512> operand = awkward_word(bench.random());
      bench.send(bench.dut().from_children,
                 {operand, {arithmetic, child == 0, child + 1 >= children, children == 0, false}});
      if (children != 0) total = folded(total, operand, arithmetic);
    }
  }
  return totals;
}

// An exscan's pass, in which the child's words go through alone, NaNs and all.
Words<512> send_hostless(FoldBench& bench, uint32_t count) {
  const FoldPass pass{random_arithmetic(bench.random()), true, true, false, true};
  Words<512> words(count);
  for (Word<512>& word : words)
    bench.send(bench.dut().from_children, {word = awkward_word(bench.random()), pass});
  return words;
}

}  // namespace

TEST_CASE("pieces and the barrier engine's words fold as the CPU folds them") {
  FoldBench bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  bench.on_receive(dut.partial_out,
                   [&](const Word<512>& word) { bench.send(dut.partial_in, word); });
  bench.set_stalls(dut.barrier_requests, 0.9);
  Words<512> results;
  Words<512> answers;
  for (int piece = 0; piece < 80; ++piece) {
    if (piece % 3 == 0) append(results, send_hostless(bench, random_length(random, 1)));
    append(results, send_piece(bench, random_length(random, 1), below(random, kMaxChildren + 1)));
    for (int count = 0; count < 5; ++count) {
      const FoldRequest<512> request{awkward_word(random), awkward_word(random),
                                     random_arithmetic(random)};
      bench.send(dut.barrier_requests, request);
      answers.push_back(folded(request.left, request.right, request.arithmetic));
    }
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.results), &Operand<512>::word) == results);
  CHECK(bench.received(dut.barrier_results) == answers);
}

TEST_CASE("a hostless pass does not wait for the host's words") {
  FoldBench bench;
  const Words<512> words = send_hostless(bench, 32);
  CHECK(each_of(bench.receive(bench.dut().results, 32), &Operand<512>::word) == words);
}

TEST_CASE("a chain folds a word a cycle") {
  FoldBench bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  for (int piece = 0; piece < 10; ++piece) send_piece(bench, 32, 1);
  bench.drain();
  CHECK(latency(bench, dut.from_children, dut.results) == kFoldStages + 3);
  CHECK(duration(bench, dut.results) == 320);
}
