#pragma once

#include <map>
#include <string>
#include <vector>

namespace tutti::cli {

// A `tutti run` command line, not yet checked.
struct Launch {
  std::string ranks;
  std::map<std::string, std::string> options;  // By their variables' names.
  std::vector<std::string> command;
};

// Returns the program's exit status. Throws InputError before anything has started.
int run_job(const Launch& launch);

}  // namespace tutti::cli
