#include "runtime/fabric/library.hpp"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace tutti::fabric {
namespace {

// What libfabric reads as it starts, and takes in no other way.
constexpr auto kDefaults = std::to_array<const char*>({
    // Or a library of the psm provider's catches SIGABRT and others, and leaves files behind.
    "IPATH_NO_BACKTRACE=1",
    // Or rxm posts 4,096 buffers of 16 KiB.
    "FI_OFI_RXM_MSG_RX_SIZE=128",
    // And it makes buffers a thousand at a time, for each direction.
    "FI_OFI_RXM_BUFFER_SIZE=4096",
    // Or it takes 10 ms to notice each step of a new connection.
    "FI_OFI_RXM_CM_PROGRESS_INTERVAL=1000",
});

// Shows the defaults behind the process's own variables, for a while. Unlike setenv(), this frees
// nothing that another thread's getenv() may be reading.
class DefaultVariables {
 public:
  DefaultVariables() {
    static auto& shown = *new std::vector<char*>;
    shown.clear();
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
      shown.push_back(*entry);
    }
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): nobody writes to an entry.
    for (const char* entry : kDefaults) shown.push_back(const_cast<char*>(entry));
    shown.push_back(nullptr);
    shown_ = shown.data();
    own_ = std::exchange(environ, shown_);
  }
  DefaultVariables(const DefaultVariables&) = delete;
  DefaultVariables& operator=(const DefaultVariables&) = delete;
  ~DefaultVariables() {
    // If somebody has added a variable, the C library may have freed the old list.
    if (environ == shown_) environ = own_;
  }

 private:
  char** own_;
  char** shown_;
};

// A library of the psm2 provider's sleeps a thousand times as it loads, and the kernel would add
// 50 µs to each.
class ExactSleeps {
 public:
  ExactSleeps() { prctl(PR_SET_TIMERSLACK, 1UL); }
  ExactSleeps(const ExactSleeps&) = delete;
  ExactSleeps& operator=(const ExactSleeps&) = delete;
  ~ExactSleeps() { prctl(PR_SET_TIMERSLACK, static_cast<unsigned long>(own_slack_)); }

 private:
  int own_slack_ = prctl(PR_GET_TIMERSLACK);
};

template <class Routine>
void find(void* handle, const char* name, Routine& routine) {
  routine = reinterpret_cast<Routine>(dlsym(handle, name));
  if (routine == nullptr) throw std::runtime_error(std::string("libfabric has no ") + name);
}

Library load() {
  const DefaultVariables defaults;
  const ExactSleeps sleeps;
  void* const handle = dlopen("libfabric.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) throw std::runtime_error(std::string("cannot load ") + dlerror());
  Library loaded = {};
  find(handle, "fi_getinfo", loaded.get_info);
  find(handle, "fi_dupinfo", loaded.copy_info);
  find(handle, "fi_freeinfo", loaded.free_info);
  find(handle, "fi_fabric", loaded.open_fabric);
  find(handle, "fi_strerror", loaded.error_text);

  // Providers read their variables at the first query. This one only lists them.
  fi_info* providers = nullptr;
  if (loaded.get_info(FI_VERSION(1, 5), nullptr, nullptr, FI_PROV_ATTR_ONLY, nullptr, &providers) ==
      0) {
    loaded.free_info(providers);
  }
  return loaded;
}

}  // namespace

const Library& library() {
  static const Library loaded = load();
  return loaded;
}

void check(ssize_t result, const char* routine) {
  if (result >= 0) return;
  throw std::runtime_error(std::string("libfabric's ") + routine +
                           " failed: " + library().error_text(static_cast<int>(-result)));
}

}  // namespace tutti::fabric
