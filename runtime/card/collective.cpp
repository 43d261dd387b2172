#include "runtime/card/collective.hpp"

#include <stdexcept>
#include <string>
#include <utility>

#include "hls/interface/limits.hpp"
#include "runtime/card/exchange/blocks.hpp"

namespace tutti::card {
namespace {

using enum CollectiveKind;

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

void check_size(size_t bytes, uint32_t word_bytes) {
  const size_t most_bytes = size_t{hls::kMaxStreamWords} * word_bytes;
  if (bytes > most_bytes) {
    throw std::invalid_argument("a collective carries at most " + std::to_string(most_bytes) +
                                " bytes");
  }
}

void check_lists(const Collective& collective, uint32_t rank, uint32_t members) {
  const CollectiveKind kind = collective.kind;
  require(is_exchange(kind) || kind == kReduceScatter, "this collective has no v form");
  const bool is_root = rank == collective.root;
  const bool splits = kind == kAlltoall || kind == kReduceScatter || (kind == kScatter && is_root);
  const bool joins = kind == kAlltoall || kind == kAllgather || (kind == kGather && is_root);
  require((!splits || collective.source_blocks.size() == members) &&
              (!joins || collective.destination_blocks.size() == members),
          "a v form needs a block for each member");
}

void check_exchange(const Collective& collective, uint32_t rank, uint32_t members,
                    uint32_t word_bytes) {
  const ExchangeMethod method = collective.method.value_or(ExchangeMethod::kShift);
  require(method != ExchangeMethod::kRing || collective.kind == kAllgather,
          "only an allgather can go round a ring");
  require(!is_timed(method) || collective.kind == kAlltoall, "only an all-to-all has a timetable");
  require(!is_scheduled(method) || collective.kind == kAlltoall || collective.kind == kAllgather,
          "a gather or scatter has no phases");
  check_size(ExchangeBlocks(collective, rank, members).longest(), word_bytes);
  // A v form's blocks may lie at their own addresses, from a null buffer.
  const bool is_root = rank == collective.root;
  require(collective.irregular || collective.bytes == 0 ||
              ((collective.source != nullptr || (collective.kind == kScatter && !is_root)) &&
               (collective.destination != nullptr || (collective.kind == kGather && !is_root))),
          "a collective's buffer is null");
}

void check_reduction(const Collective& collective, uint32_t members) {
  require(hls::can_fold(collective.type, collective.operation),
          "the operation does not apply to the type");
  const uint32_t element = hls::element_bytes(collective.type, collective.operation);
  size_t end = 0;
  for (uint32_t rank = 0; rank < (collective.kind == kReduceScatter ? members : 1); ++rank) {
    const Block block = result_block(collective, rank);
    require(block.bytes % element == 0, "a reduction's size must be a whole number of elements");
    require(std::cmp_equal(block.offset, end), "a reduce-scatter's blocks must lie end to end");
    end += block.bytes;
  }
}

}  // namespace

size_t vector_bytes(const Collective& collective, uint32_t members) {
  if (collective.kind != kReduceScatter) return collective.bytes;
  const Block last = collective.source_block(members - 1);
  return static_cast<size_t>(last.offset) + last.bytes;
}

Block result_block(const Collective& collective, uint32_t rank) {
  return collective.kind == kReduceScatter ? collective.source_block(rank)
                                           : Block{0, collective.bytes};
}

bool is_empty(const Collective& collective, uint32_t members) {
  if (collective.kind == kBarrier) return false;
  if (is_exchange(collective.kind)) {
    const ExchangeBlocks blocks(collective, collective.root, members);
    return blocks.all_know_longest() && blocks.longest() == 0;
  }
  return vector_bytes(collective, members) == 0;
}

bool gives_data(const Collective& collective, uint32_t rank) {
  return collective.kind == kBroadcast ? rank == collective.root : collective.kind != kBarrier;
}

bool gets_data(const Collective& collective, uint32_t rank) {
  switch (collective.kind) {
    case kBarrier: return false;
    case kBroadcast: return rank != collective.root;
    case kReduce: return rank == collective.root;
    case kExscan: return rank != 0;
    default: return result_block(collective, rank).bytes != 0;
  }
}

void check(const Collective& collective, uint32_t rank, uint32_t members, uint32_t word_bytes) {
  if (collective.root >= members) {
    throw std::invalid_argument("the group has no rank " + std::to_string(collective.root));
  }
  if (collective.irregular) check_lists(collective, rank, members);
  if (is_exchange(collective.kind)) return check_exchange(collective, rank, members, word_bytes);
  check_size(collective.bytes, word_bytes);
  if (is_reduction(collective.kind)) check_reduction(collective, members);
  const size_t bytes = vector_bytes(collective, members);
  // A ring starts each block on a word.
  check_size(bytes + (collective.kind == kReduceScatter ? size_t{members} * word_bytes : 0),
             word_bytes);
  require(bytes == 0 || ((!gives_data(collective, rank) || collective.source != nullptr) &&
                         (!gets_data(collective, rank) || collective.destination != nullptr)),
          "a collective's buffer is null");
}

}  // namespace tutti::card
