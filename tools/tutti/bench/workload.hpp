// One point's calls on MPI_COMM_WORLD.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "tools/tutti/bench/buffers.hpp"
#include "tools/tutti/bench/timing.hpp"

namespace tutti::bench {

class Workload {
 public:
  Workload(const Plan& plan, const Point& point, uint32_t rank, uint32_t ranks);
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  ~Workload();

  // It gets each call first, and returns whether it has made it.
  using Taker = std::function<bool(std::byte* from, std::byte* to, uint32_t root)>;
  void offer_calls_to(Taker taker) { taker_ = std::move(taker); }

  // With new data. Checks the last result that this rank got, or with `touch` every one.
  Batch run(Side side, uint64_t calls);

 private:
  void repeat(Side side, uint64_t calls);
  void call(Side side, int root);
  bool is_right(uint64_t last_calls) const;

  const Plan& plan_;
  Taker taker_;
  Routine routine_;
  uint32_t ranks_;
  uint32_t next_root_ = 0;
  Buffers buffers_;
  int rank_;
  MPI_Datatype type_ = MPI_BYTE;
  bool owns_type_;
  int count_;
  std::vector<int> counts_;
  std::vector<int> displacements_;
  std::vector<MPI_Datatype> types_;
};

}  // namespace tutti::bench
