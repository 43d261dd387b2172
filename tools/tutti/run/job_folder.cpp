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

// The host MPI keeps its shared memory in the folder, and fails if that fills up.
bool has_room(const fs::path& parent) {
  constexpr uintmax_t kLeastBytes = uintmax_t{32} << 20U;
  std::error_code ignored;
  return fs::space(parent, ignored).available >= kLeastBytes;
}

}  // namespace

JobFolder::JobFolder() {
  if (has_room("/dev/shm")) path_ = make_folder_in("/dev/shm");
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
