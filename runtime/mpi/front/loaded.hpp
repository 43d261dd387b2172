// Looks for symbols in all that the process has loaded. dlsym alone misses whatever came by dlopen,
// as MPI does under Python.
#pragma once

#include <cstddef>

namespace tutti::mpi {

// A dlopen handle, for as long as this lives.
class LoadedObject {
 public:
  // In the order of loading. The first is the program, whose lookups search the global scope.
  explicit LoadedObject(size_t index);
  LoadedObject(const LoadedObject&) = delete;
  LoadedObject& operator=(const LoadedObject&) = delete;
  ~LoadedObject();

  bool exists() const { return exists_; }
  // In it or its dependencies. Null if there is none.
  void* symbol(const char* name) const;

 private:
  bool exists_ = false;
  void* handle_ = nullptr;
};

// The first definition but for this library's own, or null.
void* find_elsewhere(const char* name);

// The file that an address belongs to, or an empty text.
const char* file_of(const void* address);

bool are_in_one_file(const void* first, const void* second);

}  // namespace tutti::mpi
