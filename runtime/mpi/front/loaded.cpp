#include "runtime/mpi/front/loaded.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <climits>
#include <cstdio>

namespace tutti::mpi {
namespace {

struct Count {
  size_t to_skip;
  std::array<char, PATH_MAX> name;
};

// The loader's lock is held here, so the name is only copied.
int count_object(dl_phdr_info* object, size_t /*size*/, void* state) {
  auto& count = *static_cast<Count*>(state);
  if (count.to_skip-- != 0) return 0;
  std::snprintf(count.name.data(), count.name.size(), "%s", object->dlpi_name);
  return 1;
}

Dl_info describe(const void* address) {
  Dl_info info = {};
  return dladdr(address, &info) != 0 ? info : Dl_info{};
}

}  // namespace

LoadedObject::LoadedObject(size_t index) {
  Count count{index, {}};
  exists_ = dl_iterate_phdr(count_object, &count) != 0;
  if (exists_) handle_ = dlopen(index == 0 ? nullptr : count.name.data(), RTLD_LAZY | RTLD_NOLOAD);
}

LoadedObject::~LoadedObject() {
  if (handle_ != nullptr) dlclose(handle_);
}

void* LoadedObject::symbol(const char* name) const {
  return handle_ == nullptr ? nullptr : dlsym(handle_, name);
}

void* find_elsewhere(const char* name) {
  if (void* next = dlsym(RTLD_NEXT, name)) return next;
  for (size_t index = 1;; ++index) {
    const LoadedObject object(index);
    if (!object.exists()) return nullptr;
    void* found = object.symbol(name);
    if (found != nullptr && !are_in_one_file(found, reinterpret_cast<void*>(&describe))) {
      return found;
    }
  }
}

const char* file_of(const void* address) {
  const char* file = describe(address).dli_fname;
  return file == nullptr ? "" : file;
}

bool are_in_one_file(const void* first, const void* second) {
  return describe(first).dli_fbase == describe(second).dli_fbase;
}

}  // namespace tutti::mpi
