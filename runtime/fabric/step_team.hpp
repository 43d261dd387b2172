// Runs collectives as lists of steps, a slice at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/fabric/choice.hpp"
#include "runtime/fabric/messenger.hpp"
#include "runtime/fabric/workspace.hpp"
#include "runtime/host/team.hpp"

namespace tutti::fabric {

class StepTeam : public host::Team {
 public:
  StepTeam(host::Roster roster, Messenger& messenger, Workspaces& workspaces, const Choice& choice,
           uint64_t first_number = 0);

  host::Task run(const host::Collective& collective) override;

 private:
  class Link;

  // The numbers of the next messages.
  struct Counts {
    uint64_t sent = 0;
    uint64_t received = 0;
  };

  host::Roster roster_;
  Messenger& messenger_;
  Workspaces& workspaces_;
  const Choice& choice_;
  std::vector<Counts> counts_;  // By member.
};

}  // namespace tutti::fabric
