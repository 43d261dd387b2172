// The ways that a collective can run, and the reasons for which one is passed over.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tutti::core {

enum class Path : uint8_t { kCard, kShm, kFabric, kMpi };

constexpr auto kPathNames = std::to_array<std::string_view>({"card", "shm", "fabric", "mpi"});
static_assert(kPathNames.size() == static_cast<size_t>(Path::kMpi) + 1);

enum class Reason : uint8_t {
  kPathNotBuilt,
  kNoCard,
  kCollective,
  kErroneous,
  kIntercommunicator,
  kOtherJob,
  kOperation,
  kDatatype,
  kSize,
  kNoGroupSlot,
};

struct ReasonText {
  std::string_view key;  // In the report.
  std::string_view sentence;
};

constexpr auto kReasons = std::to_array<ReasonText>({
    {"path_not_built", "the shm and fabric paths do not exist yet"},
    {"no_card", "there is no card"},
    {"collective", "the card does not have this collective"},
    {"erroneous", "an argument is erroneous"},
    {"intercommunicator", "the communicator is an intercommunicator"},
    {"other_job", "a member is outside MPI_COMM_WORLD"},
    {"operation", "the card does not have this operation"},
    {"datatype", "the card does not reduce this datatype with this operation"},
    {"size", "the message is longer than 16 GiB"},
    {"no_group_slot", "a member's card had no free group slot"},
});
static_assert(kReasons.size() == static_cast<size_t>(Reason::kNoGroupSlot) + 1);

}  // namespace tutti::core
