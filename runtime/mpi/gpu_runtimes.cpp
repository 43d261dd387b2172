// The declarations follow the vendors' published interfaces, so that no toolkit is needed to build.
#include "runtime/mpi/gpu_runtimes.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstdint>
#include <stdexcept>

namespace tutti::mpi::gpu {
namespace {

template <class Function>
bool bind(void* library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  return function != nullptr;
}

// Every routine of both runtimes returns 0 for success, and fails before the runtime has started.
struct Cuda {
  static constexpr char kLibrary[] = "libcuda.so.1";
  static constexpr int kContextAttribute = 1;
  static constexpr int kMemoryTypeAttribute = 2;
  static constexpr unsigned kDeviceMemory = 2;

  bool bind_all(void* library) {
    return bind(library, "cuPointerGetAttribute", get_attribute) &&
           bind(library, "cuCtxPushCurrent_v2", push_context) &&
           bind(library, "cuCtxPopCurrent_v2", pop_context) &&
           bind(library, "cuMemcpy", copy_bytes) &&
           bind(library, "cuStreamSynchronize", synchronize);
  }

  bool holds(const void* address) const {
    unsigned type = 0;
    return get_attribute(&type, kMemoryTypeAttribute, address) == 0 && type == kDeviceMemory;
  }

  // The thread may be the runtime's own, which has no context.
  bool copy(void* to, const void* from, size_t bytes) const {
    void* context = nullptr;
    if (get_attribute(static_cast<void*>(&context), kContextAttribute, holds(to) ? to : from) !=
            0 ||
        push_context(context) != 0) {
      return false;
    }
    const bool copied = copy_bytes(to, from, bytes) == 0 && synchronize(nullptr) == 0;
    return pop_context(&context) == 0 && copied;
  }

  int (*get_attribute)(void* value, int attribute, const void* address);
  int (*push_context)(void* context);
  int (*pop_context)(void** context);
  int (*copy_bytes)(void* to, const void* from, size_t bytes);
  int (*synchronize)(void* stream);
};

struct Rocm {
  static constexpr char kLibrary[] = "libhsa-runtime64.so.1";
  static constexpr uint32_t kUnknownMemory = 0;
  static constexpr uint32_t kLockedHostMemory = 2;

  struct PointerInfo {
    uint32_t size = sizeof(PointerInfo);
    uint32_t type = kUnknownMemory;
    uint64_t unused[4] = {};
  };

  bool bind_all(void* library) {
    return bind(library, "hsa_amd_pointer_info", get_info) &&
           bind(library, "hsa_memory_copy", copy_bytes);
  }

  bool holds(const void* address) const {
    PointerInfo info;
    return get_info(address, &info, nullptr, nullptr, nullptr) == 0 &&
           info.type != kUnknownMemory && info.type != kLockedHostMemory;
  }

  bool copy(void* to, const void* from, size_t bytes) const {
    return copy_bytes(to, from, bytes) == 0;
  }

  int (*get_info)(const void* address, PointerInfo* info, void* allocate, void* count,
                  void* agents);
  int (*copy_bytes)(void* to, const void* from, size_t bytes);
};

// Null until it is found. It then stays loaded.
template <class Runtime>
std::atomic<const Runtime*> loaded = nullptr;

// No lock is held, since a library's constructor may call MPI while it holds the loader's.
template <class Runtime>
void look_for() {
  if (loaded<Runtime> != nullptr) return;
  void* library = dlopen(Runtime::kLibrary, RTLD_LAZY | RTLD_NOLOAD);
  if (Runtime runtime{}; library != nullptr && runtime.bind_all(library)) {
    static const Runtime found = runtime;
    loaded<Runtime> = &found;
  }
  dlerror();  // Leaves no message of ours for the program to find.
}

uint64_t libraries_ever_loaded() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* first, size_t /*size*/, void* result) {
        *static_cast<uint64_t*>(result) = first->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

void notice_new_libraries() {
  static std::atomic<uint64_t> noticed = 0;
  const uint64_t count = libraries_ever_loaded();
  if (count == noticed) return;
  look_for<Cuda>();
  look_for<Rocm>();
  noticed = count;
}

template <class Runtime>
const Runtime* owner_of(const void* address) {
  const Runtime* runtime = loaded<Runtime>;
  return runtime != nullptr && runtime->holds(address) ? runtime : nullptr;
}

template <class Runtime>
bool copy_with(void* to, const void* from, size_t bytes) {
  const Runtime* runtime = owner_of<Runtime>(to);
  if (runtime == nullptr) runtime = owner_of<Runtime>(from);
  if (runtime != nullptr && !runtime->copy(to, from, bytes)) {
    throw std::runtime_error("the GPU's runtime failed to copy a buffer");
  }
  return runtime != nullptr;
}

}  // namespace

bool has_runtime() {
  notice_new_libraries();
  return loaded<Cuda> != nullptr || loaded<Rocm> != nullptr;
}

bool is_device_memory(const void* address) {
  return owner_of<Cuda>(address) != nullptr || owner_of<Rocm>(address) != nullptr;
}

void copy_strided(std::byte* to, const std::byte* from, size_t bytes, size_t runs,
                  Strides strides) {
  for (std::ptrdiff_t run = 0; run < static_cast<std::ptrdiff_t>(runs); ++run) {
    std::byte* target = to + run * strides.to;
    const std::byte* source = from + run * strides.from;
    if (!copy_with<Cuda>(target, source, bytes) && !copy_with<Rocm>(target, source, bytes)) {
      copy_run(target, source, bytes);
    }
  }
}

}  // namespace tutti::mpi::gpu
