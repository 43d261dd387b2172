#include "tests/end_to_end/random/failure.hpp"

#include <mpi.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace tutti::tester {
namespace {

constexpr unsigned kWatchdogSeconds = 30;

std::string who;
std::array<char, 1024> place;
std::array<struct sigaction, NSIG> earlier_actions;

// Safe in a signal handler. One write, so that the ranks' lines stay apart.
void say(std::string_view fault) {
  std::array<char, 2048> line{};
  size_t length = 0;
  for (const std::string_view part : {std::string_view(place.data()), fault}) {
    length += part.copy(&line[length], line.size() - 1 - length);
  }
  line[length++] = '\n';
  if (write(STDERR_FILENO, line.data(), length) < 0) return;
}

void on_signal(int number) {
  say(number == SIGALRM ? "hangs" : "crashed");
  if (number == SIGALRM) {
    // So that the other ranks say where they are.
    sleep(2);
    _exit(1);
  }
  // The fault recurs, and goes to whoever prints stacks.
  sigaction(number, &earlier_actions[number], nullptr);
}

void on_mpi_error(MPI_Comm* /*communicator*/, int* code, ...) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(*code, text.data(), &length);
  fail(text.data());
}

}  // namespace

void report_failures_of(uint64_t seed, int world_rank) {
  who =
      "FAILED: seed " + std::to_string(seed) + ", world rank " + std::to_string(world_rank) + ", ";
  struct sigaction action = {};
  action.sa_handler = on_signal;
  for (const int number : {SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) {
    sigaction(number, &action, &earlier_actions[number]);
  }
  MPI_Errhandler handler{};
  MPI_Comm_create_errhandler(on_mpi_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Errhandler_free(&handler);
}

void now_at(const std::string& call) {
  place[(who + call + ": ").copy(place.data(), place.size() - 1)] = '\0';
  alarm(kWatchdogSeconds);
}

void fail(const std::string& fault) {
  say(fault);
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::_Exit(1);
}

}  // namespace tutti::tester
