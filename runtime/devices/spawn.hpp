#pragma once

#include <string>
#include <vector>

namespace tutti::devices {

// Runs a program to its end, with /dev/null for its standard streams and nothing preloaded. Safe in
// a process with threads. Throws std::system_error if it cannot be started.
void spawn_and_wait(std::vector<std::string> command);

}  // namespace tutti::devices
