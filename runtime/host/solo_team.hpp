#pragma once

#include "runtime/host/team.hpp"

namespace tutti::host {

// A team of one, which needs no path.
class SoloTeam final : public Team {
 public:
  static Task run_alone(const Collective& collective) {
    const bool copies = !collective.in_place && collective.kind != CollectiveKind::kBroadcast &&
                        collective.kind != CollectiveKind::kExscan;
    if (copies) {
      copy(collective.source.block(0), collective.destination.block(0), 0, collective.source.size(),
           collective.fold.element_bytes);
    }
    co_return;
  }

  Task run(const Collective& collective) override { return run_alone(collective); }
};

}  // namespace tutti::host
