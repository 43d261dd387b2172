// A seeded random tester of collectives: a plain MPI program that trusts no MPI for an answer.
#include <mpi.h>

#include <charconv>
#include <cstdio>
#include <string_view>

#include "tests/end_to_end/random/failure.hpp"
#include "tests/end_to_end/random/ledger.hpp"
#include "tests/end_to_end/random/sequence.hpp"

namespace {

constexpr const char* kUsage =
    "usage: random-tester SEED STEPS BYTES [host]\n"
    "BYTES is about the most that a buffer holds. `host` avoids what the host MPIs get wrong.\n";

template <typename Number>
bool parse(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end();
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tutti::tester;
  uint64_t seed = 0;
  int steps = 0;
  Limits limits{.all_on_host = argc == 5 && std::string_view(argv[4]) == "host"};
  if (argc != (limits.all_on_host ? 5 : 4) || !parse(argv[1], seed) || !parse(argv[2], steps) ||
      !parse(argv[3], limits.most_bytes)) {
    std::fputs(kUsage, stderr);
    return 2;
  }

  int provided = 0;
  MPI_Init_thread(&argc, &argv, seed % 2 == 0 ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, &provided);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  report_failures_of(seed, rank);
  {
    Sequence sequence(seed, limits);
    for (int step = 0; step < steps; ++step) sequence.take_step(step);
    sequence.finish();
  }
  audit_ledger();
  now_at("MPI_Finalize");
  MPI_Finalize();
  if (rank == 0) std::printf("passed %d steps\n", steps);
  return 0;
}
