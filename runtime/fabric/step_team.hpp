// Runs collectives as lists of steps, a slice at a time.
#pragma once

#include <cstdint>

#include "runtime/fabric/choice.hpp"
#include "runtime/fabric/link.hpp"
#include "runtime/fabric/workspace.hpp"
#include "runtime/host/team.hpp"
#include "runtime/steps/executor.hpp"

namespace tutti::fabric {

class StepTeam : public host::Team {
 public:
  StepTeam(const host::Roster& roster, Messenger& messenger, Workspaces& workspaces,
           const Choice& choice, tuning::Rules rules, uint64_t first_number = 0);

  host::Task run(const host::Collective& collective) override;
  host::Task run_list(const steps::StepList& list, steps::Operands operands);

  const tuning::Rules& rules() const { return rules_; }

 private:
  uint32_t members() const { return static_cast<uint32_t>(circle_.numbers.size()); }
  host::Task follow_root(host::Collective collective);
  host::Task execute(host::Collective whole, const steps::Algorithm& algorithm, Totals& totals);

  Circle circle_;
  Workspaces& workspaces_;
  const Choice& choice_;
  tuning::Rules rules_;
};

}  // namespace tutti::fabric
