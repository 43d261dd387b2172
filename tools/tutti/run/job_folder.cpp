#include "tools/tutti/run/job_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

namespace tutti::cli {
namespace {

namespace fs = std::filesystem;

// Empty if it cannot.
fs::path make_folder_in(const fs::path& parent) {
  std::string name = parent / "tutti-XXXXXX";
  return mkdtemp(name.data()) == nullptr ? "" : name;
}

}  // namespace

JobFolder::JobFolder() : path_(make_folder_in("/dev/shm")) {
  if (path_.empty()) path_ = make_folder_in(fs::absolute(fs::temp_directory_path()));
  if (path_.empty()) {
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
  }
}

void JobFolder::remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace tutti::cli
