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
  kNoCard,
  kOneCard,
  kNoCardOwner,
  kNoSharedMemory,
  kNoFabric,
  kSeveralHosts,
  kCollective,
  kErroneous,
  kIntercommunicator,
  kOtherJob,
  kDeviceMemory,
  kOperation,
  kDatatype,
  kSize,
  kNoGroupSlot,
  kNoBoard,
  kNotFormed,
  kTuned,
};

struct ReasonText {
  std::string_view key;  // In the report.
  std::string_view sentence;
};

constexpr auto kReasons = std::to_array<ReasonText>({
    {"no_card", "there is no card"},
    {"one_card", "the members all share one card"},
    {"no_card_owner", "a rank that owns one of the members' cards is not a member"},
    {"no_shared_memory", "the ranks could not share memory"},
    {"no_fabric", "libfabric could not connect the ranks"},
    {"several_hosts", "the members are on several hosts"},
    {"collective", "Tutti does not have this collective"},
    {"erroneous", "an argument is erroneous"},
    {"intercommunicator", "the communicator is an intercommunicator"},
    {"other_job", "a member is outside MPI_COMM_WORLD"},
    {"device_memory", "a buffer is, or may be, in a GPU's memory"},
    {"operation", "the preferred path does not have this operation"},
    {"datatype", "the preferred path does not reduce this datatype with this operation"},
    {"size", "the message is longer than the card's 16 GiB"},
    {"no_group_slot", "a member's card had no free group slot"},
    {"no_board", "a member had no free board in shared memory"},
    {"not_formed", "a nonblocking call came before the communicator was set up"},
    {"tuned", "the tuning table prefers another path"},
});
static_assert(kReasons.size() == static_cast<size_t>(Reason::kTuned) + 1);

}  // namespace tutti::core
