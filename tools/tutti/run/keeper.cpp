#include "tools/tutti/run/keeper.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {
namespace {

constexpr const char* kGuardVariable = "RANK_KEEPER_GUARD";
constexpr const char* kInputVariable = "RANK_KEEPER_INPUT";
// Any other message is an exit status.
constexpr int kStarted = -1;

std::optional<int> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr) return std::nullopt;
  return static_cast<int>(std::strtol(text, nullptr, 10));
}

void read_nothing() {
  const int nothing = open("/dev/null", O_RDONLY);
  if (nothing == STDIN_FILENO) return;
  dup2(nothing, STDIN_FILENO);
  close(nothing);
}

void take_input() {
  const std::optional<int> input = number_in(kInputVariable);
  unsetenv(kInputVariable);
  if (number_in("PMI_RANK") != 0) {
    read_nothing();
  } else if (input) {
    dup2(*input, STDIN_FILENO);
  }
  if (input) close(*input);
}

void tell(pid_t guard, int message) {
  sigqueue(guard, keeper_signal(), {.sival_int = message});
}

[[noreturn]] void watch_rank(pid_t rank, pid_t guard) {
  prctl(PR_SET_NAME, "tutti-keeper");
  close(STDIN_FILENO);
  tell(guard, kStarted);
  int wait_status = 0;
  waitpid(rank, &wait_status, 0);
  tell(guard, exit_status(wait_status));

  sigset_t signals;
  sigpending(&signals);
  if (wait_status != 0 || sigismember(&signals, SIGTERM) == 1) {
    sigemptyset(&signals);
    sigaddset(&signals, keeper_signal());
    const timespec longer_than_any_grace = {.tv_sec = 10, .tv_nsec = 0};
    // If the guard has not asked for the end, the launcher must learn of the failure.
    if (sigtimedwait(&signals, nullptr, &longer_than_any_grace) < 0) {
      std::_Exit(exit_status(wait_status));
    }
  }
  std::_Exit(kExitDone);
}

}  // namespace

int exit_status(int wait_status) {
  constexpr int kShellSignalBase = 128;
  return WIFSIGNALED(wait_status) ? kShellSignalBase + WTERMSIG(wait_status)
                                  : WEXITSTATUS(wait_status);
}

void prepare_for_keepers() {
  setenv(kGuardVariable, std::to_string(getppid()).c_str(), /*replace=*/1);
  // Only the launcher is in the process group that may read a terminal.
  if (isatty(STDIN_FILENO) != 0) return;
  if (const int input = fcntl(STDIN_FILENO, F_DUPFD, STDERR_FILENO + 1); input >= 0) {
    setenv(kInputVariable, std::to_string(input).c_str(), /*replace=*/1);
  }
  read_nothing();
}

void keep_rank() {
  const std::optional<int> guard = number_in(kGuardVariable);
  if (!guard) return;
  unsetenv(kGuardVariable);
  take_input();

  setpgid(0, 0);
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  const pid_t rank = fork();
  if (rank < 0) {
    std::perror("tutti: cannot start a rank");
    std::_Exit(kExitFailed);
  }
  if (rank > 0) watch_rank(rank, *guard);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigemptyset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
}

std::optional<int> Keepers::hear(const siginfo_t& message) {
  const pid_t keeper = message.si_pid;
  if (message.si_code != SI_QUEUE) return std::nullopt;
  const int status = message.si_value.sival_int;
  if (status == kStarted) {
    running_.insert(keeper);
    if (ending_) killpg(keeper, SIGTERM);
    return std::nullopt;
  }
  running_.erase(keeper);
  // The others have left, and their numbers may be used again.
  if (status != 0 || ending_) ended_.insert(keeper);
  dismiss_if_all_ended();
  return status == 0 ? std::nullopt : std::optional(status);
}

void Keepers::signal_ranks(int signal) const {
  for (const pid_t keeper : running_) killpg(keeper, signal);
}

void Keepers::end_ranks() {
  ending_ = true;
  signal_ranks(SIGTERM);
  dismiss_if_all_ended();
}

void Keepers::dismiss_if_all_ended() {
  if (!ending_ || !running_.empty()) return;
  for (const pid_t keeper : ended_) kill(keeper, keeper_signal());
  ended_.clear();
}

}  // namespace tutti::cli
