// The ranks of MPI_COMM_WORLD, on the paths that a program's collectives would take.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/core/runtime.hpp"
#include "runtime/fabric/network.hpp"
#include "runtime/mpi/world.hpp"
#include "tools/tutti/tune/stand.hpp"

namespace tutti::tune {

class LiveStand final : public Stand {
 public:
  // Collective. With `only_lists` it opens the fabric alone, and has no paths.
  LiveStand(mpi::World& world, core::Settings settings, bool only_lists);
  // Collective.
  void close();

  std::string description() const override;
  bool is_simulated() const override { return false; }
  bool speaks() const override { return world_.rank() == 0; }
  models::Wiring wiring() const override { return models::Wiring::medium(world_.size()); }
  void check_size(CollectiveKind kind, uint64_t bytes) const override;

  models::Parameters calibrate() override;
  double time(const models::Programs& programs) override;

  std::vector<tuning::Path> paths() const override;
  std::vector<std::string_view> choices(tuning::Path path, CollectiveKind kind) const override;
  std::vector<double> time(tuning::Path path, CollectiveKind kind, uint64_t bytes,
                           std::span<const std::string_view> choices,
                           const tuning::Table& so_far) override;

 private:
  std::unique_ptr<core::Group> group_under(tuning::Table table);

  mpi::World& world_;
  core::Hosts hosts_;
  std::optional<core::Runtime> runtime_;
  std::unique_ptr<fabric::Network> network_;  // For lists; null if no path takes them.
  std::vector<std::byte> scratch_;
  uint64_t groups_ = 0;
};

}  // namespace tutti::tune
