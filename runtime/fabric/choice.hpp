// Which list of steps runs a collective on the fabric path.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "collectives/steps/catalogue.hpp"
#include "runtime/host/collective.hpp"
#include "runtime/host/team.hpp"

namespace tutti::fabric {

class Choice {
 public:
  // Throws std::invalid_argument for a name that is not in the catalogue.
  explicit Choice(const host::AlgorithmNames& names);

  // The same on every member. A named algorithm that does not suit the call gives way to the table.
  const steps::Algorithm& algorithm(const host::Collective& collective, uint32_t members) const;

 private:
  std::array<const steps::Algorithm*, std::tuple_size_v<host::AlgorithmNames>> named_ = {};
};

}  // namespace tutti::fabric
