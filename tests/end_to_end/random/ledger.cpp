#include "tests/end_to_end/random/ledger.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <vector>

#include "tests/end_to_end/random/failure.hpp"

namespace tutti::tester {
namespace {

constexpr int kTag = 32767;

struct Record {
  uint64_t call;
  uint64_t digest;
  int64_t entered;
  int64_t left;
  std::array<char, 96> description;
};

std::vector<Record> records;

void record(Record made, const std::string& description) {
  description.copy(made.description.data(), made.description.size() - 1);
  records.push_back(made);
}

}  // namespace

int64_t ledger_time() {
  return std::chrono::steady_clock::now().time_since_epoch().count();
}

void record_barrier(uint64_t call, int64_t entered, const std::string& description) {
  record({call, 0, entered, ledger_time(), {}}, description);
}

void record_result(uint64_t call, uint64_t digest, const std::string& description) {
  record({call, digest, 0, 0, {}}, description);
}

void audit_ledger() {
  now_at("comparing the ranks' records");
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank != 0) {
    const auto bytes = static_cast<int>(records.size() * sizeof(Record));
    MPI_Send(records.data(), bytes, MPI_BYTE, 0, kTag, MPI_COMM_WORLD);
    return;
  }
  for (int from = 1; from < size; ++from) {
    MPI_Status status;
    MPI_Probe(from, kTag, MPI_COMM_WORLD, &status);
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    const size_t known = records.size();
    records.resize(known + bytes / sizeof(Record));
    MPI_Recv(records.data() + known, bytes, MPI_BYTE, from, kTag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }

  std::map<uint64_t, Record> calls;
  for (const Record& member : records) {
    Record& all = calls.try_emplace(member.call, member).first->second;
    all.entered = std::max(all.entered, member.entered);
    all.left = std::min(all.left, member.left);
    if (all.digest == member.digest && all.entered <= all.left) continue;
    now_at(member.description.data());
    fail(all.digest != member.digest ? "the members' results have different bits"
                                     : "a member left before another entered");
  }
}

}  // namespace tutti::tester
