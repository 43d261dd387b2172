#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/core/job.hpp"

namespace tutti::mpi {

// MPI_COMM_WORLD. Its collectives are for MPI_Init and MPI_Finalize, when the program has none.
class World final : public core::Job {
 public:
  World();

  uint32_t rank() const override { return static_cast<uint32_t>(rank_); }
  uint32_t size() const override { return static_cast<uint32_t>(size_); }
  std::string first_text(std::string_view own) override;
  std::vector<std::string> gather_texts(std::string_view own) override;
  std::vector<std::string> share_texts(std::string_view own) override;
  void sum(std::span<uint64_t> values) override;
  void meet(const std::function<void()>& look) override;
  void progress() override;

 private:
  std::vector<std::string> collect_texts(std::string_view own, bool everywhere) const;

  int rank_ = 0;
  int size_ = 0;
  std::atomic<uint32_t> matched_probes_ = 0;
};

}  // namespace tutti::mpi
