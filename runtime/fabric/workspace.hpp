// What a running collective needs beside the program's buffers. Workspaces are shared by all teams,
// so that an idle team costs next to nothing.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "collectives/steps/catalogue.hpp"
#include "runtime/fabric/message.hpp"

namespace tutti::fabric {

// What these return is valid until the next call of the same function.
class Workspace {
 public:
  // Remembers the lists that it has written.
  const steps::StepList& steps(const steps::Algorithm& algorithm, const steps::Problem& problem);
  std::span<std::byte> scratch(size_t bytes);
  // All have ended.
  std::span<Transfer> transfers(size_t count);

 private:
  struct Written {
    const steps::Algorithm* algorithm = nullptr;
    steps::Problem problem;
    steps::StepList list;
  };

  std::unordered_map<size_t, Written> written_;  // By hash.
  size_t written_bytes_ = 0;
  std::unique_ptr<std::byte[]> scratch_;
  size_t scratch_bytes_ = 0;
  std::vector<Transfer> transfers_;
};

// Thread-safe.
class Workspaces {
 public:
  std::unique_ptr<Workspace> take();
  void give_back(std::unique_ptr<Workspace> workspace);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace tutti::fabric
