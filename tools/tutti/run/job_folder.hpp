#pragma once

#include <filesystem>

namespace tutti::cli {

// A new folder that only its user can enter, in memory if possible. Removed when destroyed.
class JobFolder {
 public:
  JobFolder();
  JobFolder(const JobFolder&) = delete;
  JobFolder& operator=(const JobFolder&) = delete;
  ~JobFolder() { remove(); }

  const std::filesystem::path& path() const { return path_; }
  // For a process that ends without unwinding.
  void remove() const;

 private:
  std::filesystem::path path_;
};

}  // namespace tutti::cli
