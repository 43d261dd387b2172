// Stands in for the CUDA driver or the ROCm runtime, by the name under which it is built. The
// processor cannot touch its memory, which is an address range with no access whose bytes lie
// elsewhere.
#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace {

constexpr size_t kBytes = size_t{1} << 20U;

std::byte* map(int protection) {
  return static_cast<std::byte*>(
      mmap(nullptr, kBytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

std::byte* const kDevice = map(PROT_NONE);
std::byte* const kContents = map(PROT_READ | PROT_WRITE);
thread_local int contexts = 0;

bool is_device(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(kDevice) < kBytes;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void* mock_gpu_memory() {
  return kDevice;
}

// Where the processor finds an address's bytes.
void* mock_gpu_contents(const void* address) {
  if (!is_device(address)) return const_cast<void*>(address);
  return kContents + (static_cast<const std::byte*>(address) - kDevice);
}

// NOLINTBEGIN(readability-identifier-naming)
int cuPointerGetAttribute(void* value, int attribute, const void* address) {
  if (!is_device(address)) return 1;
  if (attribute == 1) *static_cast<void**>(value) = kDevice;
  if (attribute == 2) *static_cast<unsigned*>(value) = 2;
  return 0;
}

int cuCtxPushCurrent_v2(void* context) {
  ++contexts;
  return context == kDevice ? 0 : 1;
}

int cuCtxPopCurrent_v2(void** /*context*/) {
  --contexts;
  return 0;
}

int cuStreamSynchronize(void* /*stream*/) {
  return 0;
}

int cuMemcpy(void* to, const void* from, size_t bytes) {
  std::memcpy(mock_gpu_contents(to), mock_gpu_contents(from), bytes);
  return contexts == 1 ? 0 : 1;
}
// NOLINTEND(readability-identifier-naming)

// The second word of `info` is the kind of memory.
int hsa_amd_pointer_info(const void* address, uint32_t* info, void* /*allocate*/, void* /*count*/,
                         void* /*agents*/) {
  info[1] = is_device(address) ? 1 : 0;
  return 0;
}

int hsa_memory_copy(void* to, const void* from, size_t bytes) {
  std::memcpy(mock_gpu_contents(to), mock_gpu_contents(from), bytes);
  return 0;
}

}  // extern "C"
#pragma GCC visibility pop
