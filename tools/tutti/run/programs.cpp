#include "tools/tutti/run/programs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <optional>
#include <sstream>

#include "collectives/input_error.hpp"
#include "runtime/core/settings.hpp"

namespace tutti::cli {
namespace {

namespace fs = std::filesystem;

bool is_executable(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::optional<fs::path> search_path(const std::string& name) {
  std::istringstream folders(core::environment_value("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path file = fs::path(folder.empty() ? "." : folder) / name;
    if (is_executable(file)) return file;
  }
  return std::nullopt;
}

}  // namespace

std::string find_program(const std::string& name) {
  const bool is_bare = name.find('/') == std::string::npos;
  if (is_bare && search_path(name)) return name;
  if (is_executable(name)) return is_bare ? "./" + name : name;
  std::error_code ignored;
  throw InputError(fmt::format(
      "cannot run '{}': {}", name,
      fs::exists(name, ignored) ? "it is not an executable file" : "there is no such program"));
}

std::string find_mpirun() {
  // Where several MPIs are installed, the plain name may be another's.
  for (const char* name : {"mpirun.openmpi", "mpirun"}) {
    if (const std::optional<fs::path> file = search_path(name)) return *file;
  }
  throw InputError("mpirun is not on PATH; install Open MPI (on Debian, openmpi-bin)");
}

fs::path find_own_file(std::string_view name) {
  fs::path file = fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib" / name;
  if (!fs::exists(file)) {
    throw InputError(fmt::format("{} is missing; build the target tutti", file.string()));
  }
  return file;
}

}  // namespace tutti::cli
