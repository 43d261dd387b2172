#pragma once

#include <sys/types.h>

#include <set>

namespace tutti::cli {

// Makes this process the parent of every orphan below it, so that none can slip away.
class Descendants {
 public:
  // Children that exist already are not the job's: a shell may have left them before its exec.
  Descendants();

  // Returns once they are all gone.
  void kill_all() const;

 private:
  std::set<pid_t> spared_;
};

}  // namespace tutti::cli
