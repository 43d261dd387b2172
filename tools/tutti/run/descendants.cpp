#include "tools/tutti/run/descendants.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace tutti::cli {
namespace {

std::set<pid_t> children() {
  std::set<pid_t> found;
  siginfo_t unused = {};
  const bool has_any = waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
  if (!has_any) return found;

  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    pid_t process = 0;
    if (!(std::istringstream(entry.path().filename()) >> process)) continue;
    // "pid (name) state parent ...", where the name may hold anything.
    std::ifstream file(entry.path() / "stat");
    std::string line;
    std::getline(file, line, '\0');
    char state = 0;
    pid_t parent = 0;
    std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
    if (parent == getpid()) found.insert(process);
  }
  return found;
}

}  // namespace

Descendants::Descendants() : spared_(children()) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

// A generation at a time. A child's number cannot be reused until we have waited for it, so no
// other process is ever hit.
void Descendants::kill_all() const {
  while (true) {
    std::set<pid_t> killed;
    for (const pid_t child : children()) {
      if (!spared_.contains(child) && kill(child, SIGKILL) == 0) killed.insert(child);
    }
    if (killed.empty()) return;
    for (const pid_t child : killed) waitpid(child, nullptr, 0);
  }
}

}  // namespace tutti::cli
