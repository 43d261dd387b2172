#pragma once

#include <string>
#include <vector>

#include "tools/tutti/run/job_folder.hpp"

namespace tutti::cli {

struct Launcher {
  std::vector<std::string> command;
  bool needs_keepers = false;  // See keeper.hpp.
};

// Runs the launcher and returns its exit status. However the job ends, even if this process is
// killed, its processes and its folder go. A signal that ends the job then ends this process too.
int supervise(const Launcher& launcher, const JobFolder& folder);

}  // namespace tutti::cli
