// Child processes, and jobs that do not end well.
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

const Scenario kChildren("children", [] {
  check_all_collectives(MPI_COMM_WORLD, 1);
  expect(wait(nullptr) < 0 && errno == ECHILD, "no child that the program did not start");
  expect(std::system("exit 0") == 0, "a shell to run");
  const pid_t child = fork();
  if (child == 0) std::exit(EXIT_SUCCESS);
  int status = 0;
  expect(wait(&status) == child && status == 0, "a forked child to exit");
  check_all_collectives(MPI_COMM_WORLD, 2);
});

const Scenario kLastRankExits("last_rank_exits", [] {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank_in() == size_of() - 1) std::_Exit(7);
  MPI_Barrier(MPI_COMM_WORLD);
});

// These two print each rank's process number, and then go on until they are killed, or for a
// minute.
void announce_process() {
  alarm(60);
  MPI_Barrier(MPI_COMM_WORLD);
  std::printf("%d %d\n", rank_in(), getpid());
  std::fflush(stdout);
}

const Scenario kBusy("busy", [] {
  announce_process();
  for (uint64_t seed = 0;; ++seed) check_all_collectives(MPI_COMM_WORLD, seed);
});

const Scenario kAsleep("asleep", [] {
  announce_process();
  while (true) pause();
});

}  // namespace
}  // namespace tutti::test
