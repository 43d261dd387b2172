// Every way of failing prints the seed and the call: a wrong answer, an error, a crash or a hang.
#pragma once

#include <cstdint>
#include <string>

namespace tutti::tester {

void report_failures_of(uint64_t seed, int world_rank);
// Also restarts the watchdog.
void now_at(const std::string& call);
[[noreturn]] void fail(const std::string& fault);

}  // namespace tutti::tester
