#include "tools/tutti/schedule/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "collectives/input_error.hpp"

namespace tutti::cli {

void replace_file(const std::string& path, std::string_view text) {
  namespace fs = std::filesystem;
  const std::string failure = "cannot write '" + path + "': ";
  if (path.empty()) throw InputError(failure + "the name is empty");
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) throw InputError(failure + error.message());
  // Renaming would put a file in the place of a device or a pipe.
  const fs::file_status status = fs::status(target, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw InputError(failure + "it is not a regular file");
  }

  // In the target's folder, because a rename cannot cross file systems.
  const fs::path draft = target.parent_path() / (".tutti-" + std::to_string(getpid()) + ".part");
  std::FILE* const file = std::fopen(draft.c_str(), "wx");
  if (file == nullptr) throw InputError(failure + std::strerror(errno));
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) == 0 && written && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const std::string reason = std::strerror(errno);
  fs::remove(draft, error);
  throw std::runtime_error(failure + reason);
}

}  // namespace tutti::cli
