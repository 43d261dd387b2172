#include "runtime/devices/shared_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

namespace tutti::devices {
namespace {

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

struct flock lock_on(uint32_t role, short type) {
  struct flock lock = {};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = role;
  lock.l_len = 1;
  return lock;
}

void set_lock(int descriptor, int command, struct flock lock) {
  while (fcntl(descriptor, command, &lock) != 0) {
    require(errno == EINTR, "cannot lock shared memory");
  }
}

}  // namespace

SharedFile::SharedFile(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)) {}

SharedFile::SharedFile(SharedFile&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      name_(std::move(other.name_)),
      bytes_(std::exchange(other.bytes_, {})) {}

SharedFile::~SharedFile() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
  if (descriptor_ >= 0) close(descriptor_);
}

SharedFile SharedFile::create(size_t bytes) {
  // Beyond this limit, the process would get a fatal signal.
  rlimit limit = {};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < bytes) {
    throw std::runtime_error(fmt::format(
        "shared memory of {} KiB is over the limit on file size (ulimit -f)", bytes / 1024));
  }
  std::random_device random;
  const std::string name = fmt::format("tutti-{:08x}{:08x}", random(), random());
  const int descriptor = memfd_create(name.c_str(), MFD_CLOEXEC);
  require(descriptor >= 0, "cannot make shared memory");
  SharedFile file(descriptor, name);
  require(fchmod(descriptor, S_IRUSR | S_IWUSR) == 0, "cannot make shared memory private");
  require(ftruncate(descriptor, static_cast<off_t>(bytes)) == 0, "cannot size shared memory");
  file.map(bytes);
  return file;
}

SharedFile SharedFile::open(std::string_view address) {
  const std::string name(address.substr(0, address.find('/')));
  const std::filesystem::path link = address.substr(name.size());
  // On another host the same process and descriptor numbers may be anything at all.
  std::error_code error;
  if (!std::filesystem::read_symlink(link, error).string().starts_with("/memfd:" + name)) {
    throw std::runtime_error("the ranks are not all on one host, under one user");
  }
  const int descriptor = ::open(link.c_str(), O_RDWR | O_CLOEXEC);
  require(descriptor >= 0, "cannot open shared memory");
  SharedFile file(descriptor, name);
  struct stat status = {};
  require(fstat(descriptor, &status) == 0, "cannot open shared memory");
  file.map(static_cast<size_t>(status.st_size));
  return file;
}

void SharedFile::map(size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  require(start != MAP_FAILED, "cannot map shared memory");
  bytes_ = {static_cast<std::byte*>(start), bytes};
  // A core dump would touch every page of every card.
  madvise(start, bytes, MADV_DONTDUMP);
}

std::string SharedFile::address() const {
  return fmt::format("{}/proc/{}/fd/{}", name_, getpid(), descriptor_);
}

void SharedFile::take_role(uint32_t role) const {
  set_lock(descriptor_, F_SETLK, lock_on(role, F_RDLCK));
}

void SharedFile::take_inheritable_role(uint32_t role) const {
  set_lock(descriptor_, F_OFD_SETLK, lock_on(role, F_RDLCK));
}

bool SharedFile::is_taken_by_another(uint32_t role) const {
  struct flock lock = lock_on(role, F_WRLCK);
  require(fcntl(descriptor_, F_GETLK, &lock) == 0, "cannot test a lock on shared memory");
  return lock.l_type != F_UNLCK;
}

void SharedFile::wait_until_vacant(uint32_t role) const {
  set_lock(descriptor_, F_SETLKW, lock_on(role, F_WRLCK));
}

}  // namespace tutti::devices
