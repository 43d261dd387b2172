#include "tools/tutti/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <list>
#include <stdexcept>

#include "collectives/input_error.hpp"

namespace tutti::cli {
namespace {

namespace fs = std::filesystem;

// The next contents of a file. It is in the same folder, because a rename cannot cross file
// systems.
class Draft {
 public:
  explicit Draft(const std::string& path) : failure_("cannot write '" + path + "': ") {
    if (path.empty()) throw InputError(failure_ + "the name is empty");
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path), error);
    if (error) throw InputError(failure_ + error.message());
    // Renaming would put a file in the place of a device or a pipe.
    status_ = fs::status(target_, error);
    if (fs::exists(status_) && !fs::is_regular_file(status_)) {
      throw InputError(failure_ + "it is not a regular file");
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!path_.empty()) std::remove(path_.c_str());
  }

  void write(size_t number, std::string_view text) {
    const fs::path path = target_.parent_path() / (".tutti-" + std::to_string(getpid()) + "-" +
                                                   std::to_string(number) + ".part");
    std::FILE* const file = std::fopen(path.c_str(), "wx");
    if (file == nullptr) throw InputError(failure_ + std::strerror(errno));
    path_ = path;
    std::error_code ignored;
    if (fs::exists(status_)) fs::permissions(path_, status_.permissions(), ignored);
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !written) fail();
  }

  void publish() {
    if (std::rename(path_.c_str(), target_.c_str()) != 0) fail();
    path_.clear();
  }

 private:
  [[noreturn]] void fail() const { throw std::runtime_error(failure_ + std::strerror(errno)); }

  std::string failure_;
  fs::path target_;
  fs::file_status status_;
  fs::path path_;
};

}  // namespace

void replace_file(const std::string& path, std::string_view text) {
  replace_files({{path, text}});
}

void replace_files(const std::vector<OutputFile>& files) {
  std::list<Draft> drafts;
  for (const OutputFile& file : files) {
    Draft& draft = drafts.emplace_back(file.path);
    draft.write(drafts.size(), file.text);
  }
  for (Draft& draft : drafts) draft.publish();
}

}  // namespace tutti::cli
