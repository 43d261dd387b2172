// Checks a schedule against the cabling alone. It shares no routing code with the builders, so a
// mistake in theirs cannot hide itself.
#pragma once

#include <optional>
#include <string>

#include "collectives/schedules/schedule.hpp"
#include "collectives/topology.hpp"

namespace tutti {

struct ScheduleFault {
  enum class Kind {
    kUnknownNode,
    kSelfPair,
    kRepeatedPair,
    kMissingPair,
    kBadDirection,  // none where the message must move, or one where it must not
    kDetour,
    kSenderTwice,
    kReceiverTwice,
    kLinkTwice,
  };

  Kind kind;
  std::string text;
};

// The first fault, or none if the schedule is valid.
std::optional<ScheduleFault> find_schedule_fault(const Topology& topology,
                                                 const Schedule& schedule);

}  // namespace tutti
