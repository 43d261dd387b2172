// Which algorithm runs a collective on the fabric path.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

#include "collectives/steps/catalogue.hpp"
#include "collectives/tuning/table.hpp"
#include "runtime/host/collective.hpp"
#include "runtime/host/team.hpp"

namespace tutti::fabric {

class Choice {
 public:
  // Throws std::invalid_argument for a name that is not among algorithm_names().
  Choice(const host::AlgorithmNames& names, std::string_view provider);

  // The same on every member: the first that suits the call of the named one, the tuned one and
  // the built-in table's.
  const steps::Algorithm& algorithm(const host::Collective& collective, uint32_t members,
                                    const tuning::Rules& rules) const;

  // If the group has boards.
  bool takes_board(const host::Collective& collective, size_t members,
                   const tuning::Rules& rules) const;
  bool wants_boards() const { return most_on_boards_ != decltype(most_on_boards_){}; }
  // As board::Team knows them.
  const host::AlgorithmNames& board_names() const { return board_names_; }

 private:
  static constexpr size_t kKinds = std::tuple_size_v<host::AlgorithmNames>;

  std::array<const steps::Algorithm*, kKinds> named_ = {};
  std::array<size_t, kKinds> most_on_boards_ = {};  // Members.
  std::array<bool, kKinds> names_board_ = {};
  host::AlgorithmNames board_names_;
};

}  // namespace tutti::fabric
