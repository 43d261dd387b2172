// The last rank alone has a GPU: the mock runtime that TEST_GPU_RUNTIME names.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

constexpr int kCount = 3000;

// With TEST_GPU_EARLY, the second of two ranks loads it before MPI_Init.
[[gnu::constructor]] void load_runtime_early() {
  const char* rank = std::getenv(kIsOpenMpi ? "OMPI_COMM_WORLD_RANK" : "PMI_RANK");
  if (std::getenv("TEST_GPU_EARLY") != nullptr && rank != nullptr &&
      std::string_view(rank) == "1") {
    dlopen(std::getenv("TEST_GPU_RUNTIME"), RTLD_NOW | RTLD_GLOBAL);
  }
}

// Integers, on the GPU if this rank has one.
class Buffer {
 public:
  Buffer() {
    if (rank_in() != size_of() - 1) return;
    void* runtime = dlopen(std::getenv("TEST_GPU_RUNTIME"), RTLD_NOW);
    expect(runtime != nullptr, "a mock GPU runtime");
    address_ = reinterpret_cast<void* (*)()>(dlsym(runtime, "mock_gpu_memory"))();
    contents_ = reinterpret_cast<int* (*)(void*)>(dlsym(runtime, "mock_gpu_contents"))(address_);
  }

  void* address() { return address_; }
  int& operator[](int index) { return contents_[index]; }
  void count_from(int first) { std::iota(contents_, contents_ + 2 * kCount, first); }

 private:
  std::vector<int> on_host_ = std::vector<int>(size_t{2} * kCount);
  void* address_ = on_host_.data();
  int* contents_ = on_host_.data();
};

void check_sum(Buffer& buffer, bool nonblocking) {
  const int ranks = size_of();
  buffer.count_from(rank_in());
  if (nonblocking) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, buffer.address(), kCount, MPI_INT, MPI_SUM, MPI_COMM_WORLD,
                   &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else {
    MPI_Allreduce(MPI_IN_PLACE, buffer.address(), kCount, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  for (int index = 0; index < kCount; ++index) {
    expect(buffer[index] == ranks * index + ranks * (ranks - 1) / 2, "the sum");
  }
}

void check_strided_broadcast(Buffer& buffer, int root) {
  MPI_Datatype alternate = MPI_DATATYPE_NULL;
  MPI_Type_vector(kCount, 1, 2, MPI_INT, &alternate);
  MPI_Type_commit(&alternate);
  buffer.count_from(rank_in());
  MPI_Bcast(buffer.address(), 1, alternate, root, MPI_COMM_WORLD);
  for (int index = 0; index < 2 * kCount; ++index) {
    expect(buffer[index] == index + (index % 2 == 0 ? root : rank_in()), "every other integer");
  }
  MPI_Type_free(&alternate);
}

void check_gathering(Buffer& buffer) {
  const int ranks = size_of();
  const std::vector<int> ones(static_cast<size_t>(ranks), 1);
  std::vector<int> places(ones.size());
  std::iota(places.rbegin(), places.rend(), 1);
  const int own = 10 * rank_in();
  MPI_Allgatherv(&own, 1, MPI_INT, buffer.address(), ones.data(), places.data(), MPI_INT,
                 MPI_COMM_WORLD);
  for (int rank = 0; rank < ranks; ++rank) expect(buffer[ranks - rank] == 10 * rank, "each block");
}

// Five calls a rank with a GPU's buffer on one of them, between two sets of seven without.
const Scenario kGpuBuffers("gpu_buffers", [] {
  check_all_collectives(MPI_COMM_WORLD, 0);
  Buffer buffer;
  check_sum(buffer, /*nonblocking=*/false);
  check_sum(buffer, /*nonblocking=*/true);
  check_strided_broadcast(buffer, 0);
  check_strided_broadcast(buffer, size_of() - 1);
  check_gathering(buffer);
  check_all_collectives(MPI_COMM_WORLD, 1);
  for (const char* name : {"libcuda.so.1", "libhsa-runtime64.so.1"}) {
    expect(rank_in() == size_of() - 1 || dlopen(name, RTLD_LAZY | RTLD_NOLOAD) == nullptr,
           "no runtime that the program did not load");
  }
});

}  // namespace
}  // namespace tutti::test
