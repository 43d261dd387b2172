// A team whose members share the process: the plainest one, for testing what is built on teams. It
// throws if its members' calls disagree or break the rules of host::Collective.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runtime/host/team.hpp"

namespace tutti::test {

// Sees each member's calls as they start.
using CallWatcher = std::function<void(uint32_t rank, const host::Collective&)>;

std::vector<std::unique_ptr<host::Team>> make_model_teams(uint32_t members,
                                                          const CallWatcher& watcher = {});

}  // namespace tutti::test
