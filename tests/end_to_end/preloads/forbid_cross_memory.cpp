// Preloaded, it refuses cross-memory attach as a container's policy does, and says so each time.
#include <sys/uio.h>

#include <cerrno>
#include <cstdio>

namespace {

ssize_t refuse() {
  std::fputs("refused\n", stdout);
  errno = EPERM;
  return -1;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

ssize_t process_vm_readv(pid_t /*pid*/, const iovec* /*lvec*/, unsigned long /*liovcnt*/,
                         const iovec* /*rvec*/, unsigned long /*riovcnt*/,
                         unsigned long /*flags*/) noexcept {
  return refuse();
}

ssize_t process_vm_writev(pid_t /*pid*/, const iovec* /*lvec*/, unsigned long /*liovcnt*/,
                          const iovec* /*rvec*/, unsigned long /*riovcnt*/,
                          unsigned long /*flags*/) noexcept {
  return refuse();
}

}  // extern "C"
#pragma GCC visibility pop
