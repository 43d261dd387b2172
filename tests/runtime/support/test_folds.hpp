#pragma once

#include "tests/runtime/support/team_checks.hpp"

namespace tutti::test {

// Its kernel shares no code with the runtime's, and throws if it is called against the rules.
host::Folder test_folder(TestFold fold);

}  // namespace tutti::test
