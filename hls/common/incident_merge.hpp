#pragma once

#include "hls/common/wiring.hpp"

namespace tutti {
namespace hls {

// Lets several kernels share a counter. Incidents of the same cycle count as one.
template <int N>
struct IncidentMerge : Kernel<IncidentMerge<N>> {
  Stream<Incident> sources[N];
  Port<Incident> merged;

  void tick() {
    if (offering(sources) == 0 || merged.full()) return;
    for (Stream<Incident>& source : sources) {
      if (!source.empty()) source.read();
    }
    merged.write({});
  }
};

}  // namespace hls
}  // namespace tutti
