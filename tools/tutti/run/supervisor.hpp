#pragma once

#include <string>
#include <vector>

#include "tools/tutti/run/job_folder.hpp"

namespace tutti::cli {

// Runs the launcher and returns its exit status. However the job ends, even if this process is
// killed, its processes and its folder go. A signal that ends the job then ends this process too.
int supervise(const std::vector<std::string>& command, const JobFolder& folder);

}  // namespace tutti::cli
