// Providers advance only when they are polled, and a process whose collective is done may never
// call again. Its peers may still need it: to accept a connection, to send what was queued, to
// acknowledge, or to send again what was lost. This thread polls whenever nobody else does.
#pragma once

#include <thread>

#include "runtime/fabric/messenger.hpp"

namespace tutti::fabric {

// Destroying it ends it.
std::jthread start_caretaker(Messenger& messenger);

}  // namespace tutti::fabric
