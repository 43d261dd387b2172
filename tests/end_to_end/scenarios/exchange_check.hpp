#pragma once

#include <mpi.h>

#include <array>
#include <functional>

#include "tests/end_to_end/scenarios/typed_blocks.hpp"

namespace tutti::test {

enum class Exchange : uint8_t {
  kAlltoall,
  kAlltoallv,
  kAlltoallw,
  kAllgather,
  kAllgatherv,
  kGather,
  kGatherv,
  kScatter,
  kScatterv,
};

inline constexpr std::array kExchanges{
    Exchange::kAlltoall,  Exchange::kAlltoallv,  Exchange::kAlltoallw,
    Exchange::kAllgather, Exchange::kAllgatherv, Exchange::kGather,
    Exchange::kGatherv,   Exchange::kScatter,    Exchange::kScatterv};

constexpr bool has_root(Exchange routine) {
  return routine >= Exchange::kGather;
}

struct ExchangeCase {
  Exchange routine = Exchange::kAlltoall;
  int bytes = 4;  // Of a block. A multiple of four, unless the elements are characters.
  // If set, gives the sizes in a v or w form instead.
  std::function<int(int from, int to)> skew = nullptr;
  int root = 0;
  bool in_place = false;
  uint64_t seed = 0;
  // These may differ from rank to rank.
  Element sent = Element::kCharacter;
  Element received = Element::kCharacter;
  bool from_bottom = false;
};

// Makes one call, with nonsense in every argument that the standard ignores, and checks every byte
// in and around both buffers.
void check_exchange(MPI_Comm comm, const ExchangeCase& exchange);

}  // namespace tutti::test
