// What no rank can check alone. Each keeps records, and rank 0 compares them at the end.
#pragma once

#include <cstdint>
#include <string>

namespace tutti::tester {

// Comparable between ranks, which must all run on one machine.
int64_t ledger_time();

// No member may leave a barrier before the last has entered it.
void record_barrier(uint64_t call, int64_t entered, const std::string& description);
// All members must get the same bits.
void record_result(uint64_t call, uint64_t digest, const std::string& description);

// Collective over MPI_COMM_WORLD, by point-to-point messages.
void audit_ledger();

}  // namespace tutti::tester
