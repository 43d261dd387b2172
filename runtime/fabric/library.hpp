// libfabric, loaded on demand. Most of its interface is inline, and goes through an object's table;
// these are the few routines that are not.
#pragma once

#include <rdma/fabric.h>
#include <sys/types.h>

#include <memory>

namespace tutti::fabric {

struct Library {
  decltype(&fi_getinfo) get_info;
  decltype(&fi_dupinfo) copy_info;
  decltype(&fi_freeinfo) free_info;
  decltype(&fi_fabric) open_fabric;
  const char* (*error_text)(int);
};

// Loads it at the first call, for good. Throws std::runtime_error.
const Library& library();

// Throws std::runtime_error if a routine's result is an error.
void check(ssize_t result, const char* routine);

struct FreeInfo {
  void operator()(fi_info* info) const { library().free_info(info); }
};
using Info = std::unique_ptr<fi_info, FreeInfo>;

struct Close {
  template <class Object>
  void operator()(Object* object) const {
    fi_close(&object->fid);
  }
};
template <class Object>
using Owned = std::unique_ptr<Object, Close>;

}  // namespace tutti::fabric
