// tutti run ── guard ── mpirun ── ranks
//
// The guard is there to clean up after a SIGKILL, so it has a process group of its own. mpirun
// stays in ours, where it can read the terminal. If the guard is killed instead, we clean up.
#include "tools/tutti/run/supervisor.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

#include "runtime/core/message.hpp"
#include "runtime/devices/simulator_channel.hpp"
#include "tools/tutti/run/descendants.hpp"
#include "tools/tutti/run/keeper.hpp"
#include "tools/tutti/run/programs.hpp"
#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {
namespace {

// mpirun takes up to two seconds to pass a SIGTERM on, which lets the ranks save their work.
constexpr unsigned kGraceSeconds = 3;
// After one rank has failed, as under Open MPI. Another may be about to say why.
constexpr unsigned kLastWordsSeconds = 1;

// Signals are blocked and taken one at a time, so there are no handlers to race with.
class Signals {
 public:
  Signals() {
    sigemptyset(&watched_);
    for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD, SIGALRM}) {
      sigaddset(&watched_, number);
    }
    sigaddset(&watched_, keeper_signal());
    struct sigaction hangup = {};
    sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) sigaddset(&watched_, SIGHUP);
    // If it is ignored, children's statuses are thrown away.
    std::signal(SIGCHLD, SIG_DFL);

    // Printing a message must neither end nor stop us.
    sigset_t blocked = watched_;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGTTOU);
    sigprocmask(SIG_BLOCK, &blocked, &original_);
  }

  siginfo_t next() const {
    siginfo_t signal = {};
    while (sigwaitinfo(&watched_, &signal) < 0) {
    }
    return signal;
  }
  // What the keepers have said comes out after any other signal, however early it was sent.
  static std::optional<siginfo_t> waiting_from_keeper() {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, keeper_signal());
    siginfo_t signal = {};
    const timespec at_once = {};
    return sigtimedwait(&wanted, &signal, &at_once) < 0 ? std::nullopt : std::optional(signal);
  }
  void restore() const { sigprocmask(SIG_SETMASK, &original_, nullptr); }
  // The terminal signals mpirun too. It would take the guard's SIGTERM for a second Ctrl-C, and
  // quit without telling the ranks. It, or their keepers, unblock everything for them.
  void restore_for_launcher() const {
    sigset_t blocked = original_;
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGHUP);
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
  }

 private:
  sigset_t watched_ = {};
  sigset_t original_ = {};
};

bool is_for_the_program(int signal) {
  return signal == SIGUSR1 || signal == SIGUSR2;
}

// The child gets a SIGTERM when this process dies.
pid_t fork_dependant() {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) raise(SIGTERM);
  }
  return child;
}

pid_t start_launcher(Launcher launcher, pid_t group, const Signals& signals) {
  if (const pid_t child = fork_dependant(); child != 0) return child;
  setpgid(0, group);
  signals.restore_for_launcher();
  if (launcher.needs_keepers) prepare_for_keepers();
  const std::vector<char*> arguments = argument_list(launcher.command);
  execv(arguments[0], arguments.data());
  core::say(fmt::format("cannot run {}: {}", arguments[0], std::strerror(errno)));
  std::_Exit(kExitBadInput);
}

struct Death {
  pid_t process = 0;
  std::string name;
  int wait_status = 0;
};

std::optional<Death> reap_one() {
  siginfo_t child = {};
  waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT);
  if (child.si_pid == 0) return std::nullopt;
  Death death{child.si_pid, "", 0};
  std::ifstream(fmt::format("/proc/{}/comm", death.process)) >> death.name;
  waitpid(death.process, &death.wait_status, 0);
  return death;
}

class Watch {
 public:
  Watch(pid_t launcher, bool has_keepers) : launcher_(launcher), has_keepers_(has_keepers) {}

  // Returns the job's exit status.
  int run(const Signals& signals) {
    while (true) {
      const siginfo_t message = signals.next();
      const int signal = message.si_signo;
      if (signal == SIGALRM && ending_) return status_.value_or(kExitFailed);
      if (signal == keeper_signal()) {
        hear(message);
      } else if (is_for_the_program(signal)) {
        keepers_.signal_ranks(signal);
        if (!has_keepers_) kill(launcher_, signal);
      } else if (signal != SIGCHLD) {
        end_job();
      }
      if (const std::optional<int> status = reap()) return *status;
    }
  }

 private:
  void hear(const siginfo_t& message) {
    const std::optional<int> failure = keepers_.hear(message);
    if (!failure || status_) return;
    status_ = failure;
    alarm(kLastWordsSeconds);
  }

  void end_job() {
    if (std::exchange(ending_, true)) return;
    if (!status_) status_ = kExitFailed;
    keepers_.end_ranks();
    if (!has_keepers_) kill(launcher_, SIGTERM);
    alarm(kGraceSeconds);
  }

  // The job's status, once the launcher has ended.
  std::optional<int> reap() {
    while (const std::optional<Death> death = reap_one()) {
      if (death->process == launcher_) {
        while (const std::optional<siginfo_t> late = Signals::waiting_from_keeper()) hear(*late);
        return status_.value_or(exit_status(death->wait_status));
      }
      // The ranks would notice only at their next collective, which may be hours away.
      if (death->name == devices::kSimulatorName && death->wait_status != 0 && !status_) {
        core::say(fmt::format("the simulator has died with status {}; ending the job",
                              exit_status(death->wait_status)));
        end_job();
      }
    }
    return std::nullopt;
  }

  pid_t launcher_;
  bool has_keepers_;
  Keepers keepers_;
  bool ending_ = false;
  std::optional<int> status_;  // Once it is no longer for the launcher to say.
};

[[noreturn]] void guard(const Launcher& launcher, const JobFolder& folder, const Signals& signals) {
  prctl(PR_SET_NAME, "tutti-guard");
  const pid_t callers_group = getpgrp();
  setpgid(0, 0);
  const Descendants descendants;
  int status = kExitFailed;
  try {
    const pid_t process = start_launcher(launcher, callers_group, signals);
    status = Watch(process, launcher.needs_keepers).run(signals);
  } catch (const std::exception& error) {
    core::say(error.what());
  }
  descendants.kill_all();
  folder.remove();
  std::_Exit(status);
}

}  // namespace

int supervise(const Launcher& launcher, const JobFolder& folder) {
  const Signals signals;
  const Descendants descendants;
  const pid_t guard_process = fork_dependant();
  if (guard_process == 0) guard(launcher, folder, signals);

  int ending_signal = 0;
  int wait_status = 0;
  while (waitpid(guard_process, &wait_status, WNOHANG) == 0) {
    const int signal = signals.next().si_signo;
    if (signal == SIGCHLD) continue;
    kill(guard_process, is_for_the_program(signal) ? signal : SIGTERM);
    if (!is_for_the_program(signal)) ending_signal = signal;
  }
  descendants.kill_all();
  folder.remove();

  signals.restore();
  // A shell leaves its loop only if the command died of the signal.
  if (ending_signal != 0) {
    std::signal(ending_signal, SIG_DFL);
    raise(ending_signal);
  }
  return exit_status(wait_status);
}

}  // namespace tutti::cli
